// The visitor's edits, kept across visits where the browser allows it.

/** @param {string} name */
const key = (name) => `wgtensor playground: ${name}`;

/** @param {string} name */
export function loadDraft(name) {
  try {
    return localStorage.getItem(key(name));
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} text null forgets the draft.
 */
export function saveDraft(name, text) {
  try {
    if (text === null) localStorage.removeItem(key(name));
    else localStorage.setItem(key(name), text);
  } catch {
    // Storage is blocked or full. The editor still holds the text.
  }
}
