import { formatPercent } from "@alidade/core/reports";
import { useQuery } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
createRoot(document.body).render(
  <p>
    {formatPercent(1)}
    {String(useQuery)}
  </p>,
);
