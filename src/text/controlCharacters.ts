const CONTROLS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** Those that JSON.stringify leaves as they are. */
const CONTROLS_IN_JSON = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Makes serialized JSON safe to display, without changing its value. */
export function escapeJsonControls(json: string): string {
  return json.replace(CONTROLS_IN_JSON, escapeCharacter);
}

/** For one line. Control characters become escapes, which are also valid inside a JSON string. */
export function escapeControlCharacters(text: string): string {
  return text.replace(CONTROLS, escapeCharacter);
}
