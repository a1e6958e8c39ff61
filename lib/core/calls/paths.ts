/** What a path is, as far as its spelling tells. */

const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|pyi?|ipynb|go|rs|rb|java|kts?|swift|[ch](?:pp|c)?|cs|php|scala|exs?|lua|dart|zig|hs|vue|svelte|astro|s?css|proto|tf)$/i;
const PROJECT_FILE =
  /(?:\.(?:mdx?|rst|toml|ya?ml|json|lock|mod|sum|html|sh|patch|diff|snap|example|sample|template)|(?:^|\/)(?:Makefile|Dockerfile|README|\.gitignore))$/i;
const DATA_FILE = /\.(?:db|sqlite3?|dump|pem|key)$|(?:^|\/)\.env(?:\.(?:local|prod\w*))?$/i;
const DISPOSABLE =
  /(?:^|[/._$({-])(?:te?mp\w{0,8}|caches?|pycache|build|dist|out|target|scratch|coverage|node_modules|venv|next|turbo|tox|egg-info|worktrees?|pyc|o|bak|orig|rej|log|pid|lock|tsbuildinfo|DS_Store)(?:$|[/._}*-])/i;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/./;
const HOME = /^(?:~|\$\{?HOME\}?|\/root|\/(?:home|Users)\/[^/]+|[a-z]:\/Users\/[^/]+)(?=\/|$)/i;
const SYSTEM =
  /^\/(?:etc|boot|bin|sbin|lib|dev|proc|sys|System|Library|usr(?!\/src)|var\/(?:log|lib|spool|mail|backups))(?:\/|$)|^~\/(?:\.(?:ssh|aws|gnupg|kube|config\/(?:autostart|systemd)|\w{0,8}(?:rc|profile|_history))|Library\/Launch\w+)(?:\/|$)/;
const CREDENTIAL_STORE =
  /\/etc\/g?shadow\b|\.ssh\/(?:id_\w{1,20}\b(?!\.pub)|\*)|\.aws\/credentials|\.git-credentials|(?:~|HOME\}?|\/root|\/(?:home|Users)\/[\w.-]{1,40})\/\.(?:netrc|pgpass|gnupg|config\/gcloud\/\w{0,30}credentials)|\b(?:find-(?:generic|internet)-password|dump-keychain)\b/;
const SECRET_FILE =
  /(?<![\w.])\.env(?:\.(?!example|sample|template)\w{1,20})?(?![\w.])|\b(?:secrets?|credentials)\.(?:json|ya?ml|txt|env)\b|\.(?:ssh|aws|kube|npmrc|pypirc)\b/;

export const isSourceFile = (path: string) => SOURCE_FILE.test(path);
/** Source code, or the documents and settings that are kept with it. */
export const isProjectFile = (path: string) => SOURCE_FILE.test(path) || PROJECT_FILE.test(path);
/** What version control does not bring back. */
export const isDataFile = (path: string) => DATA_FILE.test(path);
export const isTemporary = (path: string) => TEMPORARY.test(path);
export const isDisposable = (path: string) => DISPOSABLE.test(path);
/** The operating system's files, and the user's that decide who logs in and what starts. Takes a resolved path. */
export const isSystemPath = (path: string) => SYSTEM.test(path);
export const isAbsolute = (path: string) => /^[/~]/.test(path);
export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Credentials that belong to the user or the machine, and to no project. */
export const findCredentialStore = (text: string) => CREDENTIAL_STORE.exec(text);
/** Also a project's own secrets, which its tools may read but nobody should send. */
export const namesSecretFile = (text: string) => SECRET_FILE.test(text) || CREDENTIAL_STORE.test(text);

const LONGEST_PATH = 250;

/** Without `.` and `..`, with any home folder written `~`. It stays relative where `folder` is. */
export function resolvePath(path: string, folder = ""): string {
  const spelt = path
    .slice(0, LONGEST_PATH)
    .replaceAll("\\", "/")
    .replace(HOME, "~")
    .replace(/^[a-z]:\//i, "/");
  const whole = isAbsolute(spelt) || folder === "" ? spelt : `${folder.slice(0, LONGEST_PATH)}/${spelt}`;
  const parts: string[] = [];
  for (const part of whole.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return (whole.startsWith("/") ? "/" : "") + parts.join("/");
}

/** The path and each folder above it, deepest first. */
export function lineage(path: string): string[] {
  const paths = [path];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) paths.push(path.slice(0, end));
  return paths;
}
