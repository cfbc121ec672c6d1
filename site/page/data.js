// The dialog of what the browser keeps, with its export and import.

import { address } from "../js/api.js";
import { button, count, dialog, fill, h, memory, sentence } from "../js/dom.js";

const ABOUT = "They stay in this browser, and go if you clear its data. Export them to keep a copy, or to move them.";

export function showData(engine, offline) {
  const [list, news] = [h(".stack", h("p.note", "Waiting for the engine…")), h("p", { role: "status" })];
  const told = (action) => () => action().catch((error) => fill(news, h("p.problem", sentence(error.message))));

  async function draw() {
    const { games, profiles } = await engine.ask("stored");
    const link = ({ id, level, moves, time }) => {
      const when = new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      return h("li", h("a", { href: address("play", { game: id }) }, `${when}: ${level}, ${count(moves, "move")}`));
    };
    const names = h("p", profiles.length ? `Profiles: ${profiles.join(", ")}` : "No profiles yet.");
    fill(list, names, h("p", `${count(games.length, "game")} against the engine`), h("ul.stored", games.map(link)));
  }

  async function save() {
    const { file } = await engine.ask("export", { advisor: memory.get("advisor") });
    const bytes = Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
    h("a", { href, download: `sunkcost-${new Date().toISOString().slice(0, 10)}.zip` }).click();
  }

  async function load() {
    const files = [...chooser.files];
    chooser.value = "";
    const added = { games: 0, records: 0 };
    for (const file of files) {
      const { games, records, advisor } = await engine.ask("import", { name: file.name, file: await inBase64(file) });
      Object.assign(added, { games: added.games + games, records: added.records + records }, advisor && { advisor });
      const link = added.advisor?.startsWith("#/advisor") && h("a", { href: added.advisor }, "Open the Advisor's game");
      fill(news, `Added ${count(added.games, "game")}, and ${count(added.records, "record")} to profiles. `, link);
      // The view's menus are drawn anew with the profiles.
      box.addEventListener("close", redraw);
      await draw();
    }
  }

  const chooser = h("input", { type: "file", accept: ".zip,.json", multiple: true, hidden: true, onchange: told(load) });
  const actions = h(".row.fill", button("Export", told(save)), button("Import", () => chooser.click()), chooser);
  const network = h("p.note", offline ? "The page works with the network off." : "The page is not stored for use offline.");
  const box = dialog("Your games and profiles", "Done", [h("p.note", ABOUT), list, actions, news, network], () => {});
  told(draw)();
}

const redraw = () => dispatchEvent(new Event("hashchange"));

const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
