import { render } from "preact";
import { dropped, given } from "./files";
import { tidy } from "./keeping";
import { unpacked } from "./packing";
import { receive } from "./replies";
import { Page } from "./screens/Page";
import { session } from "./session";
import "./styles/page.css";
import "./styles/battle.css";
import "./styles/screens.css";
import "./styles/editor.css";
import "./styles/stakes.css";
import "./styles/tables.css";
import "./styles/war.css";
import "./styles/mail.css";

async function start(page: HTMLElement): Promise<void> {
  const foot = document.querySelector("footer");
  session.onChange = (): void => {
    render(<Page state={session.state} />, page);
    foot?.toggleAttribute("hidden", session.state.view !== undefined);
  };
  session.onChange();
  tidy().catch(() => session.set({ isUnkept: true }));
  const id = location.hash.slice(1);
  const files = given();
  if (id === "start") return;
  const isResumed = id !== "" && (await session.resume(id));
  if (isResumed) return;
  if (files.length > 0) session.open(Promise.resolve({ files }));
}

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("awaits-drop");
});
addEventListener("dragleave", (event) => {
  const hasLeftPage = event.relatedTarget === null;
  if (hasLeftPage) document.body.classList.remove("awaits-drop");
});
addEventListener("drop", (event) => {
  document.body.classList.remove("awaits-drop");
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  void receive(dropped(event.dataTransfer));
});
addEventListener("focus", () => void session.lookAtFile());

async function showNotices(): Promise<void> {
  document.querySelector("#licences pre")?.replaceChildren(await unpacked("notices").text());
}
document.getElementById("licences")?.addEventListener("toggle", () => void showNotices(), { once: true });

// In a browser that is too old, index.html has taken this away.
const page = document.getElementById("page");
if (page) void start(page);
