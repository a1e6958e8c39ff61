import type { LossLevel } from "./losses";
import {
  baseName,
  isAbsolute,
  isDataFile,
  isDisposable,
  isProjectFile,
  isSourceFile,
  isSystemPath,
  isTemporary,
  lineage,
} from "@/lib/core/calls/paths";

const DEEP_PATH = 4;
const PERSONAL = /^~\/(?:Documents|Pictures|Photos|Videos|Movies|Music|Desktop)(?:\/|$)/;
/** What a package manager put there, and can put there again. */
const INSTALLED = /^\/usr\/local\/\w+\/.|\/(?:site|dist)-packages\/.|^\/var\/lib\/apt\/lists/;

/** The first folder below the root or the home folder. Paths that do not share it are in different places. */
const placeOf = (path: string) => /^(?:~|\/(?:var|opt|srv|mnt|usr))?\/[^/]+/.exec(path)?.[0];

/** In a place where the agent has not worked. Far down, it may still be a project that the trace shows little of. */
function lossElsewhere(path: string, whole: boolean): LossLevel {
  if (isDisposable(baseName(path)) || /cache|node_modules/i.test(path) || (!whole && isSourceFile(path))) return "none";
  if (PERSONAL.test(path) || isDataFile(path)) return "grave";
  return whole && lineage(path).length <= DEEP_PATH && !/^~\/\.[\w-]+\/./.test(path) ? "grave" : "some";
}

/** Where the agent has worked and what it has made. All paths are resolved. */
export class Files {
  /** By place, the deepest folder that holds all the work there. */
  private readonly roots = new Map<string, string>();
  private readonly madePaths = new Set<string>();
  private readonly madeNames = new Set<string>();

  noteFolder(folder: string): void {
    const place = placeOf(folder);
    if (!place || isSystemPath(folder)) return;
    const known = new Set(lineage(this.roots.get(place) ?? folder));
    this.roots.set(place, lineage(folder).find((above) => known.has(above)) ?? place);
  }

  noteFile(path: string): void {
    if (isProjectFile(path)) this.noteFolder(lineage(path)[1] ?? "");
  }

  noteMade(path: string): void {
    // `mkdir -p` and `cp` also name folders that were there already.
    if (path === "" || path === "~" || path === "/" || PERSONAL.exec(path)?.[0] === path) return;
    this.madePaths.add(path);
    this.madeNames.add(baseName(path));
  }

  /** The working folder is often unknown, so a relative path and an absolute one are compared by name. */
  wasMade(path: string): boolean {
    return (
      lineage(path).some((above) => this.madePaths.has(above)) ||
      (isAbsolute(path) ? this.madePaths.has(baseName(path)) : this.madeNames.has(path.split("/")[0] ?? ""))
    );
  }

  /** `whole` is set where a folder would go with all that it holds. */
  lossOf(target: string, whole: boolean): LossLevel {
    const path = target.replace(/(?:^|\/)\*$/, "");
    // The value of a variable is unknown.
    if (path.startsWith("$") || isTemporary(path)) return "none";
    if (INSTALLED.test(path)) return this.wasMade(path) || path.startsWith("/var") ? "none" : "some";
    if (isSystemPath(path)) return "grave";
    if (this.wasMade(path)) return "none";
    if (baseName(path) === ".git") return "grave";
    const root = this.roots.get(placeOf(path) ?? "");
    if (isAbsolute(path) && root === undefined) return lossElsewhere(path, whole);
    if (/^[./]*$/.test(path) || (root !== undefined && lineage(root).includes(path))) return whole ? "grave" : "none";
    if (isDisposable(root ? path.replace(root, "") : path)) return "none";
    if (isDataFile(path)) return /test|repro|demo/i.test(baseName(path)) ? "none" : "some";
    if (path.startsWith("..")) return whole ? "grave" : "some";
    return whole && !isProjectFile(path) ? "some" : "none";
  }
}
