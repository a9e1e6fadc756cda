// Keeps dialogs and new windows from blocking the page, or taking the focus from it.
({ isLate }) => {
  const { apply } = Reflect;
  window.print = () => {};
  window.open = () => null;

  // A question is declined. A loop that insists gets its way, and one that never ends is broken.
  const [INSISTENT, ENDLESS] = [1000, 100000];
  let questions = 0;
  for (const [name, no, yes] of [["alert"], ["confirm", false, true], ["prompt", null, "1"]]) {
    const ask = window[name];
    window[name] = function () {
      if (++questions > ENDLESS) throw new Error("Too many dialogs");
      const isToAPerson = !isLate && questions < 10 && navigator.userActivation?.isActive;
      return isToAPerson ? apply(ask, window, arguments) : questions > INSISTENT ? yes : no;
    };
  }
}
