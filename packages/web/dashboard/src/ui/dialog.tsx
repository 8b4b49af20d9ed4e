import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useEffect, useId, useRef, useState } from "react";

import { Failure } from "./states.js";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

/** What was typed into the field of this name, trimmed. */
export type Fields = (name: string) => string;

export function fieldsOf(form: HTMLFormElement): Fields {
  const data = new FormData(form);
  return (name) => ((data.get(name) as string | null) ?? "").trim();
}

interface FormProps {
  title: string;
  confirm: string;
  isDangerous?: boolean;
  onSubmit: (fields: Fields) => unknown;
  children?: ReactNode;
}

function FormDialog({
  title,
  confirm,
  isDangerous,
  onSubmit,
  onClose,
  children,
}: FormProps & Pick<DialogProps, "onClose">): ReactNode {
  const submit = useMutation({ mutationFn: async (fields: Fields) => await onSubmit(fields), onSuccess: onClose });
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit.mutate(fieldsOf(event.currentTarget));
        }}
      >
        {children}
        <Failure error={submit.error} />
        <footer className="row">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className={`button ${isDangerous ? "danger" : "primary"}`} disabled={submit.isPending}>
            {confirm}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

interface FormButtonProps extends FormProps {
  label: ReactNode;
  /** An icon on its own is named by the dialog's title. */
  look?: "plain" | "primary" | "icon";
  disabled?: boolean;
}

const LOOKS = { plain: "button", primary: "button primary", icon: "button quiet" };

/** A button that asks before it acts. The dialog stays open, with the reason, when `onSubmit` fails. */
export function FormButton({ label, look = "plain", disabled, ...form }: FormButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const name = look === "icon" ? form.title : undefined;
  return (
    <>
      <button className={LOOKS[look]} aria-label={name} title={name} disabled={disabled} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && <FormDialog {...form} onClose={() => setOpen(false)} />}
    </>
  );
}

export function Field({
  label,
  hint,
  ...input
}: { label: string; hint?: ReactNode } & ComponentProps<"input">): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <input autoComplete="off" spellCheck={false} {...input} />
      {hint && <small>{hint}</small>}
    </label>
  );
}

export function Choice({
  label,
  options,
  ...select
}: { label: string; options: readonly string[] } & ComponentProps<"select">): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <select {...select}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

export function numberOf(typed: string): number | undefined {
  return typed === "" ? undefined : Number(typed);
}
