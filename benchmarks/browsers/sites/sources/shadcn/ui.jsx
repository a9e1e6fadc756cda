import { cva } from "class-variance-authority";
import { Check, ChevronDown } from "lucide-react";
import * as R from "radix-ui";

const button = cva("inline-flex h-9 items-center gap-2 rounded-md px-4 text-sm font-medium shadow-xs", {
  variants: { variant: { solid: "bg-primary text-white", outline: "border bg-white hover:bg-muted" } },
  defaultVariants: { variant: "solid" },
});
export const field = "w-full rounded-md border px-3 py-2 text-sm shadow-xs placeholder:text-muted-foreground";

export const Button = ({ variant, ...props }) => <button className={button({ variant })} {...props} />;
export const Badge = (props) => <span className="rounded-full border px-2 py-0.5 text-xs" {...props} />;
export const Label = (props) => <label className="flex items-center gap-3 text-sm font-medium" {...props} />;

export const Card = ({ title, text, children }) =>
  <section className="flex min-w-0 flex-col gap-4 rounded-xl border p-6 shadow-sm">
    <div><h2 className="font-semibold">{title}</h2><p className="text-sm text-muted-foreground">{text}</p>
    </div>
    {children}
  </section>;

export const Switch = (props) =>
  <R.Switch.Root className="h-5 w-9 rounded-full bg-zinc-200 p-0.5 aria-checked:bg-primary" {...props}>
    <R.Switch.Thumb className="block size-4 rounded-full bg-white data-[state=checked]:translate-x-full" />
  </R.Switch.Root>;

export const Checkbox = (props) =>
  <R.Checkbox.Root className="size-4 rounded-sm border text-white aria-checked:bg-primary" {...props}>
    <R.Checkbox.Indicator><Check className="size-3.5" /></R.Checkbox.Indicator>
  </R.Checkbox.Root>;

export const Slider = (props) => <R.Slider.Root className="relative flex items-center" {...props}>
  <R.Slider.Track className="relative h-1.5 grow overflow-hidden rounded-full bg-muted">
    <R.Slider.Range className="absolute h-full bg-primary" />
  </R.Slider.Track>
  <R.Slider.Thumb className="block size-4 rounded-full border border-primary bg-white shadow-sm" />
</R.Slider.Root>;

export const Select = ({ placeholder }) => <R.Select.Root>
  <R.Select.Trigger className={`${field} flex items-center justify-between`}>
    <R.Select.Value placeholder={placeholder} /><ChevronDown className="size-4 opacity-50" />
  </R.Select.Trigger>
</R.Select.Root>;

export const Tabs = ({ names }) => <R.Tabs.Root defaultValue={names[0]}>
  <R.Tabs.List className="inline-flex rounded-lg bg-muted p-[3px]">{names.map((value) =>
    <R.Tabs.Trigger key={value} value={value}
      className="rounded-md px-3 py-1 text-sm aria-selected:bg-white aria-selected:shadow-sm">{value}
    </R.Tabs.Trigger>)}</R.Tabs.List>
</R.Tabs.Root>;
