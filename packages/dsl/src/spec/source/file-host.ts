/** All that the compiler asks of the outside. Paths that it gives and takes are absolute. No method throws. */
export interface FileHost {
  cwd: string;
  resolve(folder: string, path: string): string;
  /** The root is its own folder. */
  folderOf(path: string): string;
  /** How diagnostics name a file. */
  nameOf(path: string): string;
  kindOf(path: string): "file" | "folder" | undefined;
  read(path: string, maxBytes: number): string | ReadFailure;
  isGlob(pattern: string): boolean;
  /** Sorted files, spelled from where the pattern starts. */
  glob(pattern: string, folder: string): string[];
}

export interface ReadFailure {
  code: "missing-file" | "unreadable-file" | "file-too-large" | "not-utf8";
  message: string;
}
