import { defineConfig } from "vite";

export default defineConfig({
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../dist/dashboard",
    emptyOutDir: true,
    // The content security policy takes no font or script from a data: address.
    assetsInlineLimit: 0,
    license: { fileName: "THIRD-PARTY-LICENCES.md" },
    reportCompressedSize: false,
    // The packages' "use client" lines are for servers that render React.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
