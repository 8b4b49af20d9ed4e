import { CircleUser, Keyboard, Moon, Sun, SunMoon } from "lucide-react";
import { Fragment, type ReactNode, useEffect, useState } from "react";
import { Link, useLocation } from "wouter";

import { useUser } from "../api/queries.js";
import { Dialog } from "../ui/dialog.js";
import { store, useStored } from "../ui/stored.js";
import { onShortcut, SHORTCUTS } from "./keyboard.js";

const SECTIONS = [
  { label: "Runs", href: "/", paths: /^\/(?:$|runs\/)/ },
  { label: "Leaderboard", href: "/leaderboard", paths: /^\/leaderboard/ },
  { label: "Compare", href: "/compare", paths: /^\/compare/ },
  { label: "Specs", href: "/projects", paths: /^\/(?:projects|folder)/ },
  { label: "Chat", href: "/chat", paths: /^\/chat/ },
];

function ThemeButton(): ReactNode {
  const theme = useStored("theme");
  const [Icon, next] = theme === "dark" ? [Moon, "light"] : theme === "light" ? [Sun, null] : [SunMoon, "dark"];
  const label = `Theme: ${theme ?? "system"}`;
  return (
    <button
      className="button quiet"
      aria-label={label}
      title={label}
      aria-keyshortcuts="t"
      onClick={() => store("theme", next)}
    >
      <Icon />
    </button>
  );
}

function ShortcutsButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const title = "Keyboard shortcuts";
  return (
    <>
      <button
        className="button quiet wide-only"
        aria-label={title}
        title={title}
        aria-keyshortcuts="?"
        onClick={() => setOpen(true)}
      >
        <Keyboard />
      </button>
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <dl className="shortcuts">
            {SHORTCUTS.map(([keys, action]) => (
              <Fragment key={action}>
                <dt>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{action}</dd>
              </Fragment>
            ))}
          </dl>
          <footer className="row">
            <button className="button" onClick={() => setOpen(false)}>
              Close
            </button>
          </footer>
        </Dialog>
      )}
    </>
  );
}

export function TopBar(): ReactNode {
  const [path] = useLocation();
  const { name } = useUser();
  useEffect(() => {
    addEventListener("keydown", onShortcut);
    return () => removeEventListener("keydown", onShortcut);
  }, []);
  return (
    <header className="top-bar">
      <a className="skip-link button" href="#main">
        Skip to the content
      </a>
      <Link className="brand" href="/" aria-label="Alidade">
        <img src="/favicon.svg" alt="" width={22} height={22} />
        <span className="wide-only">Alidade</span>
      </Link>
      <nav aria-label="Sections">
        {SECTIONS.map(({ label, href, paths }, index) => (
          <Link
            key={href}
            href={href}
            aria-current={paths.test(path) ? "page" : undefined}
            aria-keyshortcuts={String(index + 1)}
          >
            {label}
          </Link>
        ))}
      </nav>
      <ShortcutsButton />
      <ThemeButton />
      <Link className="button quiet" href="/settings" aria-label={`Settings of ${name}`}>
        <CircleUser />
        <span className="wide-only">{name}</span>
      </Link>
    </header>
  );
}
