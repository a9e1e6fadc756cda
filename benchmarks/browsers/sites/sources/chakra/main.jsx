import * as C from "@chakra-ui/react";
import { createRoot } from "react-dom/client";
import c from "./content/en.json";

const index = <>
  <C.SimpleGrid columns={{ base: 2, md: 4 }} gap="4">{c.stats.map((s) =>
    <C.Stat.Root key={s.label} borderWidth="1px" rounded="md" p="4">
      <C.Stat.Label>{s.label}</C.Stat.Label><C.Stat.ValueText>{s.value}</C.Stat.ValueText>
      <C.Stat.HelpText><C.Stat.UpIndicator />{s.change}</C.Stat.HelpText>
    </C.Stat.Root>)}</C.SimpleGrid>
  <C.Progress.Root value={64} striped><C.Progress.Track><C.Progress.Range /></C.Progress.Track>
  </C.Progress.Root>
  <C.Table.ScrollArea><C.Table.Root variant="outline">
    <C.Table.Header><C.Table.Row>
      {["Order", "City", "Item", "Status"].map((h) =>
        <C.Table.ColumnHeader key={h}>{h}</C.Table.ColumnHeader>)}
    </C.Table.Row></C.Table.Header>
    <C.Table.Body>{c.orders.map((o) => <C.Table.Row key={o.id}>
      {[o.id, o.city, o.item, <C.Badge>{o.status}</C.Badge>].map((value, i) =>
        <C.Table.Cell key={i}>{value}</C.Table.Cell>)}
    </C.Table.Row>)}</C.Table.Body>
  </C.Table.Root></C.Table.ScrollArea>
</>;

const join = <C.Stack gap="5" maxW="lg">
  <C.Alert.Root><C.Alert.Indicator /><C.Alert.Title>{c.faq[1].a}</C.Alert.Title></C.Alert.Root>
  <C.Field.Root invalid required>
    <C.Field.Label>Email<C.Field.RequiredIndicator /></C.Field.Label><C.Input placeholder="Your email" />
    <C.Field.ErrorText>Enter an email address.</C.Field.ErrorText>
  </C.Field.Root>
  <C.NativeSelect.Root>
    <C.NativeSelect.Field>{c.orders.map((o) => <option key={o.id}>{o.city}</option>)}</C.NativeSelect.Field>
    <C.NativeSelect.Indicator />
  </C.NativeSelect.Root>
  <C.NumberInput.Root defaultValue="4"><C.NumberInput.Control /><C.NumberInput.Input /></C.NumberInput.Root>
  <C.RadioCard.Root defaultValue="Grower">{c.plans.map((p) => <C.RadioCard.Item key={p.name} value={p.name}>
    <C.RadioCard.ItemControl>
      <C.RadioCard.ItemText>{p.name}, ${p.price}</C.RadioCard.ItemText><C.RadioCard.ItemIndicator />
    </C.RadioCard.ItemControl>
  </C.RadioCard.Item>)}</C.RadioCard.Root>
  <C.Slider.Root defaultValue={[40]}><C.Slider.Control>
    <C.Slider.Track><C.Slider.Range /></C.Slider.Track><C.Slider.Thumbs />
  </C.Slider.Control></C.Slider.Root>
  <C.Switch.Root defaultChecked><C.Switch.Control /><C.Switch.Label>Renew</C.Switch.Label></C.Switch.Root>
  <C.Checkbox.Root defaultChecked><C.Checkbox.Control /><C.Checkbox.Label>I agree</C.Checkbox.Label>
  </C.Checkbox.Root>
  <C.Textarea placeholder="Tell us about your garden" /><C.Button>Join</C.Button>
</C.Stack>;

const prints = <>
  <C.SimpleGrid columns={{ base: 1, sm: 2, lg: 4 }} gap="6">{c.products.map((p) =>
    <C.Card.Root key={p.name} variant="elevated" overflow="hidden">
      <C.Image src={p.photo} h="40" />
      <C.Card.Body gap="2"><C.Card.Title>{p.name}</C.Card.Title>
        <C.RatingGroup.Root readOnly defaultValue={4} size="sm"><C.RatingGroup.Control /></C.RatingGroup.Root>
      </C.Card.Body>
      <C.Card.Footer><C.Button variant="surface" size="sm">Buy for ${p.price}</C.Button></C.Card.Footer>
    </C.Card.Root>)}</C.SimpleGrid>
  <C.Accordion.Root defaultValue={[c.faq[0].q]}>{c.faq.map((f) => <C.Accordion.Item key={f.q} value={f.q}>
    <C.Accordion.ItemTrigger><C.Span flex="1">{f.q}</C.Span><C.Accordion.ItemIndicator />
    </C.Accordion.ItemTrigger>
    <C.Accordion.ItemContent><C.Accordion.ItemBody>{f.a}</C.Accordion.ItemBody></C.Accordion.ItemContent>
  </C.Accordion.Item>)}</C.Accordion.Root>
</>;

createRoot(document.getElementById("app")).render(<C.ChakraProvider value={C.defaultSystem}>
  <C.Container colorPalette="teal" maxW="6xl" py="6"><C.Stack gap="8">
    <C.HStack justify="space-between"><C.Heading size="3xl">{c.brand}</C.Heading>
      <C.Avatar.Root><C.Avatar.Fallback /></C.Avatar.Root></C.HStack>
    <C.Tabs.Root defaultValue="Home"><C.Tabs.List>
      {c.nav.slice(0, 4).map((n) => <C.Tabs.Trigger key={n} value={n}>{n}</C.Tabs.Trigger>)}
    </C.Tabs.List></C.Tabs.Root>
    {{ index, join, prints }[document.body.dataset.page]}
  </C.Stack></C.Container>
</C.ChakraProvider>);
