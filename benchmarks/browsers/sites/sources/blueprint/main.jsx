import * as B from "@blueprintjs/core";
import { createRoot } from "react-dom/client";
import c from "./content/en.json";

const index = <>
  <B.Callout intent="primary" title={c.headline}>{c.lead}</B.Callout>
  <div className="grid">{c.stats.map((s, i) => <B.Card key={i} elevation={1}>
    <p className="bp6-text-muted">{s.label}</p><B.H3>{s.value}</B.H3>
    <B.ProgressBar value={c.sales[i] / 100} intent="success" animate={false} />
  </B.Card>)}</div>
  <B.Section title="Orders" icon="th" rightElement={<B.Button icon="export" text="Export" />}>
    <B.SectionCard className="scroll"><B.HTMLTable striped width="100%">
      <thead><tr>{["Order", "City", "Item", "Status"].map((h) => <th key={h}>{h}</th>)}</tr></thead>
      <tbody>{c.orders.map((o) => <tr key={o.id}>
        <td>{o.id}</td><td>{o.city}</td><td>{o.item}</td>
        <td><B.Tag minimal round intent={o.status === "Paid" ? "success" : "warning"}>{o.status}</B.Tag></td>
      </tr>)}</tbody>
    </B.HTMLTable></B.SectionCard>
  </B.Section>
</>;

const settings = <>
  <B.Tabs selectedTabId="Home">{c.nav.slice(0, 4).map((n) => <B.Tab key={n} id={n} title={n} />)}</B.Tabs>
  <B.Card>
    <B.FormGroup label="Shop name" labelInfo="(required)" helperText="Shown on every invoice.">
      <B.InputGroup leftIcon="shop" defaultValue={c.brand} />
    </B.FormGroup>
    <B.FormGroup label="Plan"><B.HTMLSelect options={c.plans.map((p) => p.name)} /></B.FormGroup>
    <B.FormGroup label="Seats"><B.NumericInput defaultValue={4} /></B.FormGroup>
    <B.FormGroup label="Cities"><B.TagInput values={c.orders.slice(0, 3).map((o) => o.city)} /></B.FormGroup>
    <B.FormGroup label="About"><B.TextArea fill rows={4} defaultValue={c.lead} /></B.FormGroup>
    <B.FormGroup label="Discount"><B.Slider value={4} labelStepSize={2} /></B.FormGroup>
    <B.Switch defaultChecked label="Take orders" /><B.Checkbox defaultChecked label="Send receipts" />
    <B.Button intent="primary" icon="tick" text="Save" />
  </B.Card>
</>;

const childNodes = c.products.map((p) => ({ id: p.name, label: p.name, icon: "media" }));
const library = <>
  <B.Breadcrumbs items={[{ text: "Library", icon: "folder-close" }, { text: "Prints" }]} />
  <B.Card compact>
    <B.Tree contents={[{ id: 0, label: "Prints", icon: "folder-open", isExpanded: true, childNodes }]} />
  </B.Card>
  <div className="grid">{c.products.map((p) => <B.Card key={p.name} interactive compact>
    <img src={p.photo} alt="" /><B.EntityTitle title={p.name} subtitle={p.kind} icon="media" />
  </B.Card>)}</div>
</>;

createRoot(document.getElementById("app")).render(<>
  <B.Navbar className="bp6-dark">
    <B.NavbarGroup>
      <B.NavbarHeading>{c.brand}</B.NavbarHeading><B.NavbarDivider />
      <B.AnchorButton href="/" variant="minimal" icon="home" text="Home" />
      <B.AnchorButton href="/settings.html" variant="minimal" icon="cog" text="Settings" />
    </B.NavbarGroup>
  </B.Navbar>
  <main>{{ index, settings, library }[document.body.dataset.page]}</main>
</>);
