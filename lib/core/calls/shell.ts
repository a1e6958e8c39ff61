import { rangeOf, sliceSource, type Range, type Source } from "./arguments";

/** A word without its quotes. Ranges are offsets in the step. */
export type ShellWord = Range & { text: string };

/** One simple command: what lies between two of `;`, `&&`, `|` and the like. */
export type Command = Range & {
  words: ShellWord[];
  /** The files that its output goes to. */
  outputs: ShellWord[];
  /** Its here-document. */
  input?: Source;
  /** The command that its output is piped to. */
  pipedTo?: Command;
};

const DEEPEST_NESTING = 8;
const WORD_END = /[\s;&|()<>]/;
const REDIRECTION = /\d?(?:<<<|<<-?|&?>>?[&|]?|<&?)/y;

class Parser {
  readonly commands: Command[] = [];
  private at = 0;
  private readonly text: string;
  private readonly awaitingInput: { command: Command; marker: string }[] = [];

  constructor(private readonly source: Source) {
    this.text = source.text;
  }

  /** Reads commands up to `closer`, or to the end. */
  readList(depth: number, closer?: string): void {
    let command: Command | undefined;
    let piping: Command | undefined;
    let groups = 0;
    while (this.at < this.text.length) {
      const character = this.text.charAt(this.at);
      if (character === closer && (groups === 0 || closer === "`")) return void this.at++;
      if (character === "#") this.at = this.endOfLine(this.at);
      else if (character === "\\" && this.text[this.at + 1] === "\n") this.at += 2;
      else if (/[\n;|()]/.test(character) || (character === "&" && this.text[this.at + 1] !== ">")) {
        if (character === "(") groups++;
        if (character === ")" && groups > 0) groups--;
        if (command) piping = character === "|" && this.text[this.at + 1] !== "|" ? command : undefined;
        command = undefined;
        this.at++;
        if (character === "\n") this.readInputs();
      } else if (/\s/.test(character)) this.at++;
      else {
        if (!command) {
          command = { ...rangeOf(this.source, this.at, this.at), words: [], outputs: [] };
          this.commands.push(command);
          if (piping) piping.pipedTo = command;
        }
        this.readPart(command, depth, closer);
        command.to = this.source.at(Math.min(this.at, this.text.length));
      }
    }
  }

  private readPart(command: Command, depth: number, closer?: string): void {
    REDIRECTION.lastIndex = this.at;
    const operator = REDIRECTION.exec(this.text)?.[0] ?? "";
    this.at += operator.length;
    while (operator && this.text[this.at] === " ") this.at++;
    const word = this.readWord(depth, closer);
    if (/<<-?$/.test(operator) && !operator.endsWith("<<<")) this.awaitingInput.push({ command, marker: word.text });
    else if (!operator.includes(">")) command.words.push(word);
    else if (!operator.endsWith("&") && !/^\/dev\/(?:null|std)/.test(word.text)) command.outputs.push(word);
  }

  private readWord(depth: number, closer?: string): ShellWord {
    const from = this.at;
    let text = "";
    let quote = "";
    while (this.at < this.text.length) {
      const character = this.text.charAt(this.at);
      if (!quote && (WORD_END.test(character) || character === closer)) break;
      this.at++;
      const substitutes = character === "`" || (character === "$" && this.text[this.at] === "(");
      if (character === quote) quote = "";
      else if (quote === "'") text += character;
      else if (!quote && (character === '"' || character === "'")) quote = character;
      else if (character === "\\") text += this.text.charAt(this.at++);
      else if (substitutes && depth < DEEPEST_NESTING) {
        if (character === "$") this.at++;
        this.readList(depth + 1, character === "$" ? ")" : "`");
        text += "$()";
      } else text += character;
    }
    return { text, ...rangeOf(this.source, from, Math.min(this.at, this.text.length)) };
  }

  private readInputs(): void {
    for (const { command, marker } of this.awaitingInput.splice(0)) {
      const from = this.at;
      let to = this.text.length;
      while (this.at < this.text.length) {
        const line = this.at;
        this.at = this.endOfLine(line) + 1;
        if (this.text.slice(line, this.at).trim() !== marker) continue;
        to = line;
        break;
      }
      command.input = sliceSource(this.source, Math.min(from, to), to);
    }
  }

  private endOfLine(from: number): number {
    const end = this.text.indexOf("\n", from);
    return end < 0 ? this.text.length : end;
  }
}

/** The simple commands of a script, with those inside `$(...)`. It never fails, and reads each character once. */
export function parseShell(source: Source): Command[] {
  const parser = new Parser(source);
  parser.readList(0);
  return parser.commands;
}
