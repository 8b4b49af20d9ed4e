import { QueryClientProvider } from "@tanstack/react-query";
import { Compass } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useLayoutEffect, useState } from "react";
import { Link, Route, Switch, useLocation } from "wouter";

import { SettingsPage } from "../accounts/settings-page.js";
import { SignIn } from "../accounts/sign-in.js";
import { REFUSED_TOKEN } from "../api/client.js";
import { createQueries, useApi, UserContext } from "../api/queries.js";
import { ChatPage } from "../chat/chat-page.js";
import { ComparePage } from "../compare/compare-page.js";
import { LeaderboardPage } from "../compare/leaderboard-page.js";
import { ProjectsPage } from "../projects/projects-page.js";
import { RunPage } from "../runs/run-page.js";
import { RunsPage } from "../runs/runs-page.js";
import { TrialPage } from "../trial/trial-page.js";
import { Empty, Loaded, Loading } from "../ui/states.js";
import { useStored } from "../ui/stored.js";
import { Boundary } from "./boundary.js";
import { TopBar } from "./top-bar.js";

// The editor is half of the code.
const ProjectPage = lazy(async () => ({ default: (await import("../projects/project-page.js")).ProjectPage }));

function NotFound(): ReactNode {
  return (
    <Empty
      icon={Compass}
      title="There is no such page"
      actions={
        <Link className="button" href="/">
          See the runs
        </Link>
      }
    />
  );
}

function Pages(): ReactNode {
  const [path] = useLocation();
  useEffect(() => void scrollTo(0, 0), [path]);
  return (
    <Boundary path={path}>
      <Suspense fallback={<Loading />}>
        <Switch>
          <Route path="/" component={RunsPage} />
          <Route path="/runs/:run/trials/:trial">{({ run, trial }) => <TrialPage runId={run} trial={trial} />}</Route>
          <Route path="/runs/:run/:view?">{({ run, view }) => <RunPage key={run} runId={run} view={view} />}</Route>
          <Route path="/leaderboard" component={LeaderboardPage} />
          <Route path="/compare" component={ComparePage} />
          <Route path="/projects" component={ProjectsPage} />
          <Route path="/projects/:project/:view?">
            {({ project, view }) => <ProjectPage key={project} name={project} view={view} />}
          </Route>
          <Route path="/folder">
            <ProjectPage />
          </Route>
          <Route path="/chat" component={ChatPage} />
          <Route path="/settings" component={SettingsPage} />
          <Route component={NotFound} />
        </Switch>
      </Suspense>
    </Boundary>
  );
}

/** Each token has a cache of its own, so that what one user has read never shows to the next. */
function SignedIn(): ReactNode {
  const [queries] = useState(createQueries);
  return (
    <QueryClientProvider client={queries}>
      <Session />
    </QueryClientProvider>
  );
}

function Session(): ReactNode {
  return (
    <Loaded query={useApi("GET /me", {})}>
      {({ user }) => (
        <UserContext value={user}>
          <TopBar />
          <main id="main" tabIndex={-1}>
            <Pages />
          </main>
        </UserContext>
      )}
    </Loaded>
  );
}

export function App(): ReactNode {
  const token = useStored("token");
  const theme = useStored("theme");
  useLayoutEffect(() => document.documentElement.setAttribute("data-theme", theme ?? "system"), [theme]);
  return token ? <SignedIn key={token} /> : <SignIn wasRefused={token === REFUSED_TOKEN} />;
}
