import * as M from "@mantine/core";
import { createRoot } from "react-dom/client";
import c from "./content/en.json";

const index = <>
  <M.SimpleGrid cols={{ base: 1, xs: 2, md: 4 }}>{c.stats.map((s, i) => <M.Paper key={i} withBorder p="sm">
    <M.Group>
      <M.RingProgress size={70} thickness={7} roundCaps sections={[{ value: c.sales[i], color: "teal" }]} />
      <div><M.Text c="dimmed" size="xs" tt="uppercase">{s.label}</M.Text><M.Text fw={700}>{s.value}</M.Text>
      </div>
    </M.Group>
  </M.Paper>)}</M.SimpleGrid>
  <M.Table.ScrollContainer minWidth={560}><M.Table striped withTableBorder data={{
    head: ["Order", "City", "Item", "Packed", "Status"],
    body: c.orders.map((o) => [o.id, o.city, o.item, <M.Progress value={o.total / 4} />,
      <M.Badge variant="light" color={o.status === "Paid" ? "teal" : "orange"}>{o.status}</M.Badge>]),
  }} /></M.Table.ScrollContainer>
  <M.Pagination total={5} />
  <M.Timeline active={1}>{c.features.slice(0, 4).map((f) => <M.Timeline.Item key={f.title} title={f.title}>
    <M.Text c="dimmed" size="sm">{f.text}</M.Text>
  </M.Timeline.Item>)}</M.Timeline>
</>;

const account = <M.Stack maw={640}>
  <M.Stepper active={1}>{["Plan", "Details", "Pay"].map((s) => <M.Stepper.Step key={s} label={s} />)}
  </M.Stepper>
  <M.TextInput label="Company" description="As on your invoices" defaultValue={c.brand} withAsterisk />
  <M.PasswordInput label="Password" defaultValue="meadow" error="Too short" />
  <M.NumberInput label="Seats" defaultValue={12} />
  <M.MultiSelect label="Cities" data={c.orders.map((o) => o.city)} defaultValue={["Lisbon", "Osaka"]} />
  <M.NativeSelect label="Month" data={c.months} />
  <M.SegmentedControl data={c.plans.map((p) => p.name)} />
  <M.Slider defaultValue={50} mb="md" marks={[20, 50, 80].map((value) => ({ value, label: value }))} />
  <M.Fieldset legend="Messages"><M.Stack>
    <M.Switch defaultChecked label="Weekly summary" /><M.Checkbox defaultChecked label="Offers" />
    <M.Radio defaultChecked label="By email" /><M.PinInput />
  </M.Stack></M.Fieldset>
  <M.Group><M.Button variant="gradient">Save</M.Button><M.Button variant="default">Cancel</M.Button></M.Group>
</M.Stack>;

const journal = <>
  <M.SimpleGrid cols={{ base: 1, sm: 3 }}>{c.posts.map((p) => <M.Card key={p.tag} shadow="sm" withBorder>
    <M.Card.Section><M.Image src={p.photo} h={150} /></M.Card.Section>
    <M.Text fw={500} mt="md" truncate>{p.title}</M.Text>
    <M.Text size="sm" c="dimmed" lineClamp={2}>{p.text}</M.Text>
    <M.Group mt="sm"><M.Chip defaultChecked size="xs">{p.tag}</M.Chip><M.Rating value={4} /></M.Group>
  </M.Card>)}</M.SimpleGrid>
  <M.Blockquote cite={c.brand}>{c.quote}</M.Blockquote>
  <M.Accordion variant="separated" defaultValue={c.faq[0].q}>
    {c.faq.map((f) => <M.Accordion.Item key={f.q} value={f.q}>
      <M.Accordion.Control>{f.q}</M.Accordion.Control><M.Accordion.Panel>{f.a}</M.Accordion.Panel>
    </M.Accordion.Item>)}
  </M.Accordion>
</>;

createRoot(document.getElementById("app")).render(<M.MantineProvider>
  <M.AppShell padding="md" header={{ height: 60 }}
    navbar={{ width: 220, breakpoint: "sm", collapsed: { mobile: true } }}>
    <M.AppShell.Header><M.Group h="100%" px="md">
      <M.Burger hiddenFrom="sm" /><M.Title order={3} flex={1}>{c.brand}</M.Title>
      <M.Kbd>Ctrl K</M.Kbd><M.Indicator><M.Avatar color="blue">FH</M.Avatar></M.Indicator>
    </M.Group></M.AppShell.Header>
    <M.AppShell.Navbar p="sm">{c.nav.map((n, i) => <M.NavLink key={n} label={n} active={!i} />)}
    </M.AppShell.Navbar>
    <M.AppShell.Main><M.Stack>{{ index, account, journal }[document.body.dataset.page]}</M.Stack>
    </M.AppShell.Main>
  </M.AppShell>
</M.MantineProvider>);
