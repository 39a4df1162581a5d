/** Finds a recorded function in source text by indentation, without a parser. The result may be undecided. */
import type { Frame } from '../api/frame';
import { isJvmFrame, parseGoSymbol, parseJvmSymbol } from './symbols';

/** One-based and inclusive, as recorded lines are. */
export interface LineSpan {
  first: number;
  last: number;
}

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?(?:"""|$)|`[^`]*`|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g;
const DEEP_INDENTATION = ' '.repeat(80);
const GO_FUNCTION = /^func\s*(?:\((?:[^\s()]+\s+)?\*?([\p{L}\p{N}_]+)[^()]*\)\s*)?([\p{L}\p{N}_]+)/u;
/** At a declaration's own indentation, these still belong to it: the rest of its signature, its body, a Go label. */
const CONTINUATION = /^\s*([){]|\w+:\s*$)/;
const STATEMENT_KEYWORD = /\b(return|new|else|throw|yield|assert|case)$|->$/;

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** Removes comments and literals, preserving line numbers. */
export function stripCommentsAndLiterals(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, (found) => {
    const lineEnds = found.replace(/[^\r\n]/g, '');
    // What follows a literal of several lines is still inside its function, however far left the literal ends.
    return lineEnds && !found.startsWith('/') ? lineEnds + DEEP_INDENTATION : lineEnds;
  });
}

function measureIndentation(line: string): number {
  return line.search(/\S/);
}

export class Declarations {
  private readonly lines: string[];

  constructor(private readonly text: string) {
    this.lines = splitLines(stripCommentsAndLiterals(text));
  }

  /** The declarations that the frame's function could be; `undefined` for a compiler-generated function. */
  findSpans(frame: Frame): LineSpan[] | undefined {
    if (isJvmFrame(frame)) return this.findJvmMethodSpans(frame.function);
    return frame.file.endsWith('.go') ? this.findGoFunctionSpans(frame.function) : undefined;
  }

  /** False only where the line plainly lies outside the function. */
  canContainFrame(frame: Frame): boolean {
    return (
      frame.line <= this.lines.length && (this.findSpans(frame)?.some((span) => containsLine(span, frame.line)) ?? true)
    );
  }

  private findGoFunctionSpans(name: string): LineSpan[] | undefined {
    const { names } = parseGoSymbol(name);
    if (['init', 'glob', 'map'].includes(names[0])) return undefined;
    // An inlined closure is named after its caller too, so any of the names may be the one declared here.
    return this.findMatchingSpans((line) => {
      const [, receiver, declared] = GO_FUNCTION.exec(line) ?? [];
      if (!declared) return false;
      if (names.includes(declared)) return !receiver || names.includes(receiver);
      return declared.toLowerCase().includes(names.at(-1)?.toLowerCase() ?? '') && this.isLinkedAs(declared, name);
    });
  }

  private isLinkedAs(declared: string, name: string): boolean {
    return this.text.includes(`//go:linkname ${declared} ${name}`);
  }

  private findJvmMethodSpans(name: string): LineSpan[] | undefined {
    const { method } = parseJvmSymbol(name);
    if (['invoke', 'invokeSuspend', 'new', 'static'].includes(method)) return undefined;
    const spans = this.findMatchingSpans((line) => {
      const at = line.indexOf(`${method}(`);
      if (at < 1 || /[\w$]/.test(line[at - 1])) return false;
      const before = line.slice(0, at).trimEnd();
      return /\bfun\b[^(=]*$/.test(before) || (/[\w>\]]$/.test(before) && !STATEMENT_KEYWORD.test(before));
    });
    // Constructors, Kotlin's accessors and generated methods have no declaration by that name.
    return spans.length > 0 ? spans : undefined;
  }

  private findMatchingSpans(isDeclaration: (line: string) => boolean): LineSpan[] {
    return this.lines.flatMap((line, index) => (isDeclaration(line) ? [this.getSpanAt(index)] : []));
  }

  private getSpanAt(start: number): LineSpan {
    const depth = measureIndentation(this.lines[start]);
    let end = start;
    for (let index = start + 1; index < this.lines.length; index++) {
      const line = this.lines[index];
      const indentation = measureIndentation(line);
      if (indentation < 0) continue;
      const isInside = indentation > depth || CONTINUATION.test(line) || /^\s*}.*{\s*$/.test(line);
      if (isInside || (indentation === depth && line[indentation] === '}')) end = index;
      if (!isInside) break;
    }
    return { first: start + 1, last: end + 1 };
  }
}

export function containsLine(span: LineSpan, line: number): boolean {
  return span.first <= line && line <= span.last;
}

/** False only where the text plainly lacks the frame's function. */
export function canDeclare(text: string, frame: Frame): boolean {
  return new Declarations(text).findSpans(frame)?.length !== 0;
}
