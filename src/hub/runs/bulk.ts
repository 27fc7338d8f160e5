// How much JSON would build, told without building it. Parsed, `{},` takes twenty times its size.

const [QUOTE, BACKSLASH, COMMA, COLON, BRACKET, BRACE] = Array.from('"\\,:[{', (one) => one.charCodeAt(0));

export interface Bulk {
  /** Objects, arrays and the fields of objects. */
  parts: number;
  /** About one for each value. */
  commas: number;
}

export function bulkOf(json: string): Bulk {
  let [parts, commas, isInText] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) isInText = !isInText;
    else if (code === BACKSLASH) at++;
    else if (isInText) continue;
    else if (code === COMMA) commas++;
    else if (code === COLON || code === BRACKET || code === BRACE) parts++;
  }
  return { parts, commas };
}
