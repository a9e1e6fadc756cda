// Lets the animations that read/stabilize.js stops go on afterwards from where they were.
// `style` must be in each root meanwhile, and the attributes that this sets are for a journal to undo.
(roots) => {
  const MARK = "data-rendler-paused";
  const style = `[${MARK}], [${MARK}]::before, [${MARK}]::after { animation-play-state: paused !important }`;
  const [times, playing] = [new Map(), new Set()];
  const drawings = roots
    .flatMap((root) => [...root.querySelectorAll("svg")])
    .map((svg) => ({ svg, time: svg.getCurrentTime?.(), isPaused: svg.animationsPaused?.() }));

  // The real `pause` turns `animation-play-state` off for good, and the real `finish` tells the page.
  const intercept = (animation, isTimed) => {
    animation.pause = () => {
      if (isTimed && !times.has(animation)) times.set(animation, animation.currentTime);
      if (animation.animationName) animation.effect.target.setAttribute(MARK, "");
      if (animation.playState !== "running") return;
      playing.add(animation);
      Animation.prototype.pause.call(animation);
    };
    animation.finish = () => {
      if (animation.playState === "finished") return;
      animation.pause();
      animation.currentTime = animation.playbackRate < 0 ? 0 : animation.effect.getComputedTiming().endTime;
    };
  };

  const during = (script) => {
    const all = roots.flatMap((root) => root.getAnimations());
    for (const each of all) intercept(each, each.timeline === each.effect.target.ownerDocument.timeline);
    try {
      return script();
    } finally {
      for (const animation of all) for (const name of ["pause", "finish"]) delete animation[name];
    }
  };

  const resume = () => {
    for (const [animation, time] of times) if (animation.playState !== "idle") animation.currentTime = time;
    for (const animation of playing) if (animation.playState === "paused") animation.play();
    for (const { svg, time, isPaused } of drawings) {
      svg.setCurrentTime?.(time);
      if (!isPaused) svg.unpauseAnimations?.();
    }
  };
  return { during, resume, style };
}
