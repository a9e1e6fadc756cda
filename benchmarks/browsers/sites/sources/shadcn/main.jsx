import { BookOpen, Briefcase, House, Mail, PanelLeft, Plus, Store } from "lucide-react";
import { createRoot } from "react-dom/client";
import * as Chart from "recharts";
import c from "./content/en.json";
import { Badge, Button, Card, Checkbox, field, Label, Select, Slider, Switch, Tabs } from "./ui.jsx";

const data = c.months.map((month, i) => ({ month, sales: c.sales[i], costs: c.costs[i] }));
const Plot = ({ children }) => <Chart.ResponsiveContainer height={260} className="text-xs">
  <Chart.ComposedChart data={data}>
    <Chart.CartesianGrid vertical={false} strokeDasharray="3 3" /><Chart.XAxis dataKey="month" />
    <Chart.YAxis width={30} /><Chart.Tooltip /><Chart.Legend />{children}
  </Chart.ComposedChart>
</Chart.ResponsiveContainer>;

const index = <>
  <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-4">{c.stats.map((s) =>
    <Card key={s.label} title={s.label} text="Last six months">
      <p className="flex items-center justify-between text-2xl font-semibold tabular-nums">
        {s.value}<Badge>{s.change}</Badge></p>
    </Card>)}</div>
  <div className="grid gap-4 lg:grid-cols-2">
    <Card title="Sales"><Plot><Chart.Area dataKey="sales" type="natural" fill="#2a9d90" /></Plot></Card>
    <Card title="Costs"><Plot><Chart.Bar dataKey="costs" radius={6} fill="#e76e50" /></Plot></Card>
  </div>
</>;

const orders = <>
  <div className="flex justify-between"><Tabs names={["All", "Paid", "Pending"]} />
    <Button><Plus className="size-4" />New</Button></div>
  <div className="overflow-x-auto rounded-lg border"><table className="w-full text-sm whitespace-nowrap">
    <thead className="bg-muted text-left"><tr className="*:p-3 *:font-medium">
      <th><span className="sr-only">Select</span></th><th>Order</th><th>Item</th><th>Status</th><th>Total</th>
    </tr></thead>
    <tbody className="divide-y">{c.orders.map((o, i) => <tr key={o.id} className="*:p-3">
      <td><Checkbox defaultChecked={i === 2} /></td><td>{o.id}</td>
      <td className="flex items-center gap-2">
        <img className="size-8 rounded-full object-cover" src={c.products[i].photo} alt="" />{o.item}</td>
      <td><Badge>{o.status}</Badge></td><td>${o.total}.00</td>
    </tr>)}</tbody>
  </table></div>
</>;

const settings = <div className="grid gap-4 lg:grid-cols-2">
  <Card title="Profile" text="How others see the shop.">
    <Label>Name</Label><input className={field} defaultValue={c.brand} />
    <Label>Plan</Label><Select placeholder="Choose a plan" />
    <Label>Opens on</Label><input className={field} type="date" defaultValue="2025-06-14" />
    <Label>About</Label><textarea className={field} placeholder={c.lead} />
    <div className="flex gap-2"><Button>Save</Button><Button variant="outline">Cancel</Button></div>
  </Card>
  <Card title="Services" text="Choose what you offer.">
    {c.features.map((f, i) => <Label key={i}><Switch defaultChecked={i < 3} />{f.title}</Label>)}
    <Slider defaultValue={[60]} /><Label><Checkbox defaultChecked />Show prices with tax</Label>
  </Card>
</div>;

createRoot(document.getElementById("app")).render(<div className="flex min-h-svh bg-muted antialiased">
  <nav className="hidden w-56 space-y-1 p-4 text-sm md:block">
    <p className="p-2 text-base font-semibold">{c.brand}</p>
    {[House, Briefcase, Store, BookOpen, Mail].map((Icon, i) =>
      <a key={i} href="/" className="flex items-center gap-2 rounded-md p-2"><Icon size={16} />{c.nav[i]}</a>
    )}
  </nav>
  <main className="min-w-0 flex-1 bg-white shadow-sm md:m-2 md:rounded-xl">
    <header className="flex h-12 items-center gap-3 border-b px-6"><PanelLeft size={16} />Dashboard</header>
    <div className="space-y-4 p-6">{{ index, orders, settings }[document.body.dataset.page]}</div>
  </main>
</div>);
