export { createOtlpExporter, type OtlpExporter } from "./exporter.js";
