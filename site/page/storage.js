// The games and profiles that the browser keeps: sunkcost's own files, by their paths under its data folder.

/** Run `work` on the files and on the mark of their last change, all or nothing. It may return a request. */
async function transaction(mode, work) {
  // A connection that is kept does not always outlive a phone's sleep.
  const opening = indexedDB.open("sunkcost", 1);
  opening.onupgradeneeded = () => ["files", "marks"].forEach((name) => opening.result.createObjectStore(name));
  await new Promise((resolve, reject) => Object.assign(opening, { onsuccess: resolve, onerror: () => reject(opening.error) }));
  try {
    const begun = opening.result.transaction(["files", "marks"], mode);
    const request = work(begun.objectStore("files"), begun.objectStore("marks"));
    await new Promise((resolve, reject) => Object.assign(begun, { oncomplete: resolve, onabort: () => reject(begun.error) }));
    return request?.result;
  } finally {
    opening.result.close();
  }
}

export const lastChange = () => transaction("readonly", (_, marks) => marks.get("change"));

/** Those in a folder, each with its `path`, its `text` and the `time` at which it was written. */
export const readFiles = (folder = "") =>
  transaction("readonly", (files) => files.getAll(IDBKeyRange.bound(folder, `${folder}\uffff`)));

/** Returns the new mark of the last change. */
export async function writeFiles(written, removed) {
  const change = Math.random();
  await transaction("readwrite", (files, marks) => {
    written.forEach((file) => files.put(file, file.path));
    removed.forEach((path) => files.delete(path));
    marks.put(change, "change");
  });
  return change;
}
