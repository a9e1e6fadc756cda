// How far Storybook has got with its story. It runs among the page's scripts, whose objects it reads.
(() => {
  const say = (stage, text = "", more = {}) =>
    JSON.stringify({ stage, text: `${text}`.slice(0, 1000).toWellFormed(), ...more });
  if (document.readyState === "loading" || location.protocol === "about:") return say("waiting");
  if (!document.querySelector("#storybook-root, .sb-errordisplay")) return say("none");
  const last = (event) => window.__STORYBOOK_ADDONS_CHANNEL__?.last(event)?.[0];
  const isShown = (name) => document.body.classList.contains(`sb-show-${name}`);
  const message = document.getElementById("error-message")?.textContent ?? "";

  const thrown = last("playFunctionThrewException") ?? last("unhandledErrorsWhilePlaying")?.[0];
  if (thrown) return say("play-failed", thrown.message ?? thrown);
  if (isShown("nopreview") || /^Couldn't find story/.test(message)) return say("missing");
  if (isShown("errordisplay")) return say("failed", message);
  const render = window.__STORYBOOK_PREVIEW__?.currentRender;
  if (render?.phase === "playing") return say("playing");
  if (render?.phase === "errored") return say("failed", last("storyThrewException")?.message ?? "");
  // A page of docs has no phases.
  const isFilled = isShown("main") || document.querySelector("#storybook-root > *");
  if (!(render?.phase ? /^(completed|finished)$/.test(render.phase) : isFilled)) return say("waiting");
  const { title, name, playFunction } = render?.story ?? {};
  return say("done", name ? `${title}: ${name}` : "", { has_played: Boolean(playFunction) });
})()
