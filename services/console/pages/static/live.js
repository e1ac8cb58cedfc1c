// Keeps the parts of a page that are marked data-live current. Everything else works without this script.
"use strict";

const pause = 2000;
// The header asks the server not to open the browser's box for a secret.
const asScript = { headers: { "X-Requested-With": "fetch" }, redirect: "manual" };
const queue = () => document.getElementById("queue");
const leads = (root) => [...root.querySelectorAll("[data-lead]")];

let changes = document.body.dataset.changes;
const flagsAtFirst = Number(queue()?.dataset.flags);

// Refusal means that asking again would not help, and might have others at this address held up.
class Refusal extends Error {}

async function ask(address) {
  const response = await fetch(address, asScript);
  if (response.type === "opaqueredirect") throw new Refusal("you must sign in again");
  if ([401, 403, 429].includes(response.status)) {
    const answer = await response.json().catch(() => ({})); // a proxy has its own
    throw new Refusal(answer.error ?? "the server refuses it");
  }
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

async function refresh() {
  if ((await ask("/changes")) === changes) return;
  const page = new DOMParser().parseFromString(await ask(location.href), "text/html");
  if (queue() && !markNews(page.getElementById("queue"))) return;
  let whole = true;
  for (const region of page.querySelectorAll("[data-live]")) {
    const old = document.getElementById(region.id);
    if (inUse(old)) whole = false;
    else replace(old, region);
  }
  if (whole) changes = page.body.dataset.changes;
}

// Nothing may move under a pointer that is about to click, or take the keyboard's place or a selection away.
function inUse(region) {
  const selection = getSelection();
  return region.querySelector("a:hover, button:hover, :focus-visible") || (!selection.isCollapsed && selection.containsNode(region, true));
}

function replace(old, region) {
  for (const details of region.querySelectorAll("details[id]")) {
    details.open = document.getElementById(details.id)?.open ?? details.open;
  }
  if (!old.isEqualNode(region)) old.replaceWith(region);
}

// markNews marks the rows that the open queue lacks. It reports false where the whole page must be loaded anew.
function markNews(fresh) {
  if ("whole" in queue().dataset && !("whole" in fresh.dataset)) {
    // The first tenders have come, and with them the filters.
    if (!document.querySelector("input:focus")) location.reload();
    return false;
  }
  announce(Number(fresh.dataset.flags) - flagsAtFirst);
  const before = new Map(leads(queue()).map((row) => [row.dataset.lead, row.className]));
  for (const row of leads(fresh)) row.className = before.get(row.dataset.lead) ?? "fresh";
  return true;
}

function announce(added) {
  const news = document.getElementById("news");
  const text = `${added.toLocaleString("en")} more ${added === 1 ? "flag" : "flags"} since you opened this page`;
  news.hidden = added <= 0;
  if (news.firstElementChild.textContent !== text) news.firstElementChild.textContent = text;
}

function stop(reason) {
  const banner = document.createElement("p");
  banner.className = "banner failed";
  banner.role = "alert";
  banner.textContent = `This page is no longer kept up to date: ${reason}. Reload it to sign in.`;
  document.getElementById("behind").replaceChildren(banner);
}

async function watch() {
  try {
    if (!document.hidden) await refresh();
  } catch (failure) {
    // Any other, such as a server that is restarting, only waits for the next turn.
    if (failure instanceof Refusal) return stop(failure.message);
  }
  setTimeout(watch, pause);
}

// On Back, a browser fills a form with what was last chosen in it, which is not what the list beside it was made with. It may do so
// just after the page is shown.
addEventListener("pageshow", (shown) => {
  if (!shown.persisted && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  setTimeout(() => {
    for (const form of document.querySelectorAll("form.filters, form[role=search]")) form.reset();
  });
});

if (document.querySelector("[data-live]:not(#behind)")) setTimeout(watch, pause);
