import * as M from "@mui/material";
import { BarChart } from "@mui/x-charts/BarChart";
import { createRoot } from "react-dom/client";
import c from "./content/en.json";

const colors = { Paid: "success", Pending: "warning", Refunded: "default" };
const Text = M.Typography;

const index = <M.Grid container spacing={3}>
  {c.stats.map((s) => <M.Grid key={s.label} size={{ xs: 6, md: 3 }}><M.Card><M.CardContent>
    <Text color="text.secondary">{s.label}</Text><Text variant="h5" gutterBottom>{s.value}</Text>
    <M.Chip size="small" color="primary" variant="outlined" label={s.change} />
  </M.CardContent></M.Card></M.Grid>)}
  <M.Grid size={{ xs: 12, md: 8 }}><M.Paper sx={{ p: 2 }}>
    <BarChart height={280} xAxis={[{ data: c.months }]}
      series={[{ data: c.sales, label: "Sales" }, { data: c.costs, label: "Costs" }]} />
  </M.Paper></M.Grid>
  <M.Grid size={{ xs: 12, md: 4 }}><M.Paper sx={{ p: 2, height: "100%" }}>
    {c.features.map((f, i) => <M.Box key={i} mb={2}>
      <Text variant="body2" gutterBottom>{f.title}</Text>
      <M.LinearProgress variant="determinate" value={c.sales[i]} />
    </M.Box>)}
    <M.CircularProgress variant="determinate" value={70} />
  </M.Paper></M.Grid>
  <M.Grid size={12}><M.TableContainer component={M.Paper}><M.Table size="small">
    <M.TableHead><M.TableRow>
      {["", "Order", "City", "Item", "Status"].map((h) => <M.TableCell key={h}>{h}</M.TableCell>)}
    </M.TableRow></M.TableHead>
    <M.TableBody>{c.orders.map((o, i) => <M.TableRow key={i} selected={i === 1}>
      <M.TableCell padding="checkbox"><M.Checkbox checked={i === 1} /></M.TableCell>
      {[o.id, o.city, o.item].map((v) => <M.TableCell key={v}>{v}</M.TableCell>)}
      <M.TableCell><M.Chip size="small" label={o.status} color={colors[o.status]} /></M.TableCell>
    </M.TableRow>)}</M.TableBody>
  </M.Table></M.TableContainer></M.Grid>
</M.Grid>;

const settings = <M.Stack spacing={3}>
  <M.Stepper activeStep={1} alternativeLabel>
    {["Account", "Delivery", "Payment"].map((s) => <M.Step key={s}><M.StepLabel>{s}</M.StepLabel></M.Step>)}
  </M.Stepper>
  <M.Alert severity="info">Changes apply from your next order.</M.Alert>
  <M.Paper sx={{ p: 3 }}><M.Stack spacing={3}>
    <M.TextField label="Company" defaultValue={c.brand} required />
    <M.TextField label="Email" error helperText="Enter an email address." />
    <M.TextField label="Quantity" type="number" variant="filled" defaultValue={3} />
    <M.Autocomplete multiple options={c.orders.map((o) => o.city)} defaultValue={["Lisbon", "Osaka"]}
      renderInput={(props) => <M.TextField {...props} label="Cities" />} />
    <M.TextField label="Notes" multiline rows={3} defaultValue={c.lead} />
    <M.Slider defaultValue={40} step={10} marks />
    <M.FormControlLabel control={<M.Switch defaultChecked />} label="Send me the newsletter" />
    <M.RadioGroup row defaultValue="Grower">
      {c.plans.map((p) => <M.FormControlLabel key={p.name} value={p.name} control={<M.Radio />}
        label={p.name} />)}
    </M.RadioGroup>
    <div><M.Button variant="contained">Save</M.Button> <M.Button>Cancel</M.Button></div>
  </M.Stack></M.Paper>
  <div>{c.faq.map((f, i) => <M.Accordion key={i} defaultExpanded={!i}>
    <M.AccordionSummary expandIcon={<M.Icon>expand_more</M.Icon>}>{f.q}</M.AccordionSummary>
    <M.AccordionDetails>{f.a}</M.AccordionDetails>
  </M.Accordion>)}</div>
</M.Stack>;

const catalog = <M.Grid container spacing={3}>
  <M.Grid size={12}><M.Tabs value={0} variant="scrollable">
    {["All", "Lakes", "Woods", "Coast", "Gardens"].map((t) => <M.Tab key={t} label={t} />)}
  </M.Tabs></M.Grid>
  {c.products.map((p, i) => <M.Grid key={i} size={{ xs: 12, sm: 6, md: 3 }}><M.Card>
    <M.CardMedia image={p.photo} sx={{ height: 150 }} />
    <M.CardHeader avatar={<M.Avatar>{p.kind[0]}</M.Avatar>} title={p.name} subheader={`$${p.price}`} />
    <M.CardActions><M.Rating value={3 + (i % 4) / 2} precision={0.5} readOnly /></M.CardActions>
  </M.Card></M.Grid>)}
  <M.Pagination count={5} color="primary" />
  <M.Fab color="secondary" sx={{ position: "fixed", right: 16, bottom: 16 }}><M.Icon>add</M.Icon></M.Fab>
</M.Grid>;

createRoot(document.getElementById("app")).render(<M.Box display="flex" bgcolor="grey.100">
  <M.CssBaseline />
  <M.AppBar sx={{ zIndex: 1300 }}><M.Toolbar>
    <M.IconButton color="inherit" edge="start"><M.Icon>menu</M.Icon></M.IconButton>
    <Text variant="h6" flexGrow={1}>{c.brand}</Text>
    <M.Badge badgeContent={4} color="error"><M.Icon>notifications</M.Icon></M.Badge>
  </M.Toolbar></M.AppBar>
  <M.Drawer variant="permanent" sx={{ width: 200, display: { xs: "none", md: "block" } }}>
    <M.Toolbar />
    <M.List sx={{ width: 199 }}>{["home", "work", "store", "article", "mail"].map((icon, i) =>
      <M.ListItemButton key={i} selected={!i}>
        <M.ListItemIcon><M.Icon>{icon}</M.Icon></M.ListItemIcon><M.ListItemText primary={c.nav[i]} />
      </M.ListItemButton>)}</M.List>
  </M.Drawer>
  <M.Box component="main" flex={1} minWidth={0} p={3}>
    <M.Toolbar />{{ index, settings, catalog }[document.body.dataset.page]}
  </M.Box>
</M.Box>);
