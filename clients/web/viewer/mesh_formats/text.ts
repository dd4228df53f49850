// The text of OBJ, STL and PLY files, as lines of words.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

export const CUT_SHORT = "it is empty or cut short";

/** UTF-8, unless a byte order mark says UTF-16. Every line of the result ends in "\n". */
export function decodeText(content: Uint8Array): string {
  return legacyHookDecode(content).replace(/\r\n?/g, "\n");
}

/** Calls `onLine` for each line that has words, and adds the line's number to its errors. */
export function forEachLine(text: string, onLine: (words: string[]) => void): void {
  text.split("\n").forEach((line, i) => {
    // eslint-disable-next-line no-control-regex -- DOS ends a file with Ctrl-Z
    const words = line.match(/[^ \t\v\f\0\x1a\ufeff]+/g);
    try {
      // A keyword next to a no-break space would be skipped as an unknown statement.
      if (words?.[0].includes("\xa0")) {
        throw new Error("it has a no-break space (U+00A0); use a plain one");
      }
      if (words) {
        onLine(words);
      }
    } catch (problem) {
      throw new Error(`line ${i + 1}: ${(problem as Error).message}`, { cause: problem });
    }
  });
}

/** The three numbers after a line's keyword. */
export function vertexOf(words: string[]): number[] {
  const point = [1, 2, 3].map((i) => Number(words[i]));
  if (!point.every(Number.isFinite)) {
    throw new Error("a vertex needs three numbers, such as 1.5");
  }
  return point;
}
