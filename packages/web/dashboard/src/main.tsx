import "./styles/index.css";

import { createRoot } from "react-dom/client";

import { takeTokenFromLink } from "./accounts/sign-in.js";
import { App } from "./shell/app.js";

takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
