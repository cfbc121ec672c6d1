// Keeps one whole version of the page for use offline. The build puts its VERSION and FILES above.

const PREFIX = `sunkcost ${registration.scope} `;
const CACHE = PREFIX + VERSION;

/** If any file fails, the version before stays in use. A name changes with its content, but for the page's own. */
async function install() {
  const cache = await caches.open(CACHE);
  const keep = async (file) => {
    const isPage = file === "index.html";
    const response = (!isPage && (await caches.match(file))) || (await fetch(isPage ? "./" : file, { cache: isPage ? "reload" : "default" }));
    if (!response.ok || (isPage && !(await response.clone().text()).includes(VERSION))) throw new Error(`${file} is missing`);
    await cache.put(file, response);
  };
  await Promise.all(FILES.map(keep));
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await clients.claim();
}

async function answer(request) {
  const wanted = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  return (await caches.match(wanted, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => event.request.method === "GET" && event.respondWith(answer(event.request)));
addEventListener("message", () => skipWaiting());
