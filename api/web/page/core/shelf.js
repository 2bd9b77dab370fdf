// An IndexedDB store for files that must survive a reload. If the browser refuses storage, nothing is kept.

const STORE = "items";

/** Items are objects with an `id`, and come back in the order of their ids. Each method resolves once it is stored. */
export function shelf(name) {
  let opened = null;
  const open = () =>
    new Promise((resolve, reject) => {
      const request = indexedDB.open(`referee.${name}`);
      request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
      request.onsuccess = () => resolve(request.result);
      request.onerror = reject;
    });
  const run = async (mode, work) => {
    const transaction = (await (opened ??= open())).transaction(STORE, mode);
    const request = work(transaction.objectStore(STORE));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    });
  };
  const write = (work) =>
    run("readwrite", work).then(
      () => true,
      () => false,
    );
  return {
    all: () => run("readonly", (store) => store.getAll()).catch(() => []),
    /** Resolves to whether the item was stored. */
    put: (item) => write((store) => store.put(item)),
    delete: (id) => write((store) => store.delete(id)),
    clear: () => write((store) => store.clear()),
  };
}
