const mayImport = {
  dsl: [],
  core: ["dsl"],
  plugins: ["dsl", "core"],
  universe: ["dsl", "core", "plugins"],
  web: ["dsl", "core"],
};

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map(([name, allowed]) => ({
      name: `${name}-imports-downwards`,
      severity: "error",
      from: { path: `^packages/${name}/src` },
      to: { path: "^packages/", pathNot: `^packages/(${[name, ...allowed].join("|")})/` },
    })),
    {
      name: "public-exports-only",
      severity: "error",
      from: { path: "^packages/([^/]+)/src" },
      to: { path: "^packages/", pathNot: "^packages/$1/", dependencyTypesNot: ["aliased-tsconfig"] },
    },
    {
      name: "dsl-has-no-node-api",
      severity: "error",
      from: { path: "^packages/dsl/src" },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
