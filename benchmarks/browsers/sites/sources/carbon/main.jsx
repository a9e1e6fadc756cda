import * as C from "@carbon/react";
import { AllCommunityModule } from "ag-grid-community";
import { AgGridReact } from "ag-grid-react";
import { createRoot } from "react-dom/client";
import c from "./content/en.json";

const keys = Object.keys(c.orders[0]);

const index = <>
  <div className="tiles">{c.stats.map((s) => <C.Tile key={s.label}>
    <p>{s.label}</p><h3>{s.value}</h3><C.Tag type="green">{s.change}</C.Tag>
  </C.Tile>)}</div>
  <C.InlineNotification kind="warning" lowContrast title="Low stock" subtitle="Two prints are nearly gone." />
  <C.TableContainer title="Orders" description="June 2025">
    <C.Search labelText="Search" placeholder="Find an order" />
    <C.Table>
      <C.TableHead><C.TableRow>{keys.map((k) => <C.TableHeader key={k}>{k}</C.TableHeader>)}</C.TableRow>
      </C.TableHead>
      <C.TableBody>{c.orders.map((o) => <C.TableRow key={o.id}>
        {keys.map((k) => <C.TableCell key={k}>{o[k]}</C.TableCell>)}
      </C.TableRow>)}</C.TableBody>
    </C.Table>
    <C.Pagination pageSizes={[8, 16]} totalItems={40} />
  </C.TableContainer>
</>;

const request = <>
  <C.ProgressIndicator currentIndex={1} spaceEqually>
    {["Plan", "Site"].map((s) => <C.ProgressStep key={s} label={s} />)}
  </C.ProgressIndicator>
  <C.TextInput id="title" labelText="Title" defaultValue="Roof garden" helperText="Shown on the invoice" />
  <C.TextInput id="mail" labelText="Email" invalid invalidText="Enter an email address." />
  <C.NumberInput id="area" label="Area" value={120} />
  <C.Dropdown id="city" titleText="City" label="Choose one" items={c.orders.map((o) => o.city)} />
  <C.Slider labelText="Shade" min={0} max={100} value={35} />
  <C.RadioButtonGroup name="plan" legendText="Plan" defaultSelected="Grower">
    {c.plans.map((p) => <C.RadioButton key={p.name} id={p.name} value={p.name} labelText={p.name} />)}
  </C.RadioButtonGroup>
  <C.Toggle id="water" labelText="Irrigation" defaultToggled />
  <C.Checkbox id="terms" labelText="I accept the terms" defaultChecked />
  <C.TextArea labelText="Notes" defaultValue={c.lead} />
  <C.Accordion>{c.faq.map((f, i) => <C.AccordionItem key={i} title={f.q} open={!i}>{f.a}</C.AccordionItem>)}
  </C.Accordion>
  <C.Button>Submit</C.Button>
</>;

const grid = <>
  <C.ProgressBar label="Import" helperText="40 of 64 rows" value={62} />
  <div style={{ height: 520 }}><AgGridReact modules={[AllCommunityModule]} rowSelection={{ mode: "multiRow" }}
    rowData={c.plans.flatMap(() => c.orders.map((o) => ({ ...o })))}
    columnDefs={keys.map((field) => ({ field, filter: true, floatingFilter: true }))} /></div>
</>;

createRoot(document.getElementById("app")).render(<>
  <C.Theme theme="g100"><C.Header aria-label={c.brand}>
    <C.HeaderName href="/" prefix={c.brand}>Console</C.HeaderName>
    <C.HeaderNavigation aria-label="Sections">
      {c.nav.map((n) => <C.HeaderMenuItem key={n} href="/">{n}</C.HeaderMenuItem>)}
    </C.HeaderNavigation>
  </C.Header></C.Theme>
  <C.Content style={{ marginTop: 48 }}><C.Stack gap={6}>
    <C.Breadcrumb><C.BreadcrumbItem href="/">Console</C.BreadcrumbItem></C.Breadcrumb>
    <h1>Operations</h1>
    {{ index, request, grid }[document.body.dataset.page]}
  </C.Stack></C.Content>
</>);
