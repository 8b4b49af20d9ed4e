import type { ReactNode } from "react";

interface Option {
  value: string | undefined;
  label: string;
}

interface PickerProps {
  label: string;
  value: string | undefined;
  options: readonly (Option | string)[];
  /** What to call having chosen nothing. */
  none?: string;
  onChange: (value: string | undefined) => void;
}

/** Options go by position, because the empty text is a value too: the category of a task that has none. */
function choicesOf({ options, none, value }: PickerProps): Option[] {
  const given = options.map((each) => (typeof each === "string" ? { value: each, label: each || "(none)" } : each));
  const all = none === undefined ? given : [{ value: undefined, label: none }, ...given];
  return all.some((each) => each.value === value) ? all : [...all, { value, label: value ?? "" }];
}

export function Picker(props: PickerProps): ReactNode {
  const choices = choicesOf(props);
  return (
    <select
      aria-label={props.label}
      value={choices.findIndex(({ value }) => value === props.value)}
      onChange={({ target }) => props.onChange(choices[target.selectedIndex]?.value)}
    >
      {choices.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Segments(props: PickerProps): ReactNode {
  return (
    <div className="segments" role="group" aria-label={props.label}>
      {choicesOf(props).map(({ value, label }, index) => (
        <button
          key={index}
          className="plain"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
