import * as A from "antd";
import hebrew from "antd/es/locale/he_IL";
import { createRoot } from "react-dom/client";
import c from "./content/he.json";

const w = c.words;
const columns = ["item", "city", "date", "status", "total"].map((key) => ({
  title: w[key],
  dataIndex: key,
  sorter: true,
  render: (value) => (key === "status" ? <A.Tag color="green">{value}</A.Tag> : value),
}));

const index = <>
  <A.Row gutter={[16, 16]}>{c.products.map((p) => <A.Col key={p.name} xs={12} md={6}>
    <A.Card cover={<img src={p.photo} alt="" height={130} style={{ objectFit: "cover" }} />}>
      <A.Statistic title={p.name} value={p.price * 31} suffix={w.currency} />
      <A.Progress percent={p.price / 5} size="small" />
    </A.Card>
  </A.Col>)}</A.Row>
  <A.Card title={w.orders} extra={<A.Input.Search placeholder={w.search} />}>
    <A.Table rowKey="id" rowSelection={{}} columns={columns} dataSource={c.orders} scroll={{ x: 640 }} />
  </A.Card>
</>;

const order = <A.Card>
  <A.Steps current={1} items={c.features.map((f) => ({ title: f.title }))} />
  <A.Divider />
  <A.Form layout="vertical" style={{ maxWidth: 560 }}>
    <A.Form.Item label={w.name} required><A.Input placeholder={w.name} /></A.Form.Item>
    <A.Form.Item label={w.email} validateStatus="error" hasFeedback><A.Input /></A.Form.Item>
    <A.Form.Item label={w.city}>
      <A.Select mode="multiple" defaultValue={c.orders.slice(0, 2).map((o) => o.city)} />
    </A.Form.Item>
    <A.Form.Item label={w.date}><A.DatePicker.RangePicker /></A.Form.Item>
    <A.Form.Item label={w.total}>
      <A.InputNumber defaultValue={240} /><A.Slider defaultValue={30} />
    </A.Form.Item>
    <A.Form.Item label={w.notes}><A.Input.TextArea showCount maxLength={200} /></A.Form.Item>
    <A.Form.Item label={w.news}><A.Switch defaultChecked /></A.Form.Item>
    <A.Form.Item><A.Checkbox defaultChecked>{w.agree}</A.Checkbox></A.Form.Item>
    <A.Space><A.Button type="primary">{w.send}</A.Button><A.Button type="dashed">{w.cancel}</A.Button>
    </A.Space>
  </A.Form>
</A.Card>;

const article = <A.Badge.Ribbon text={c.nav[3]}><A.Card>
  <A.Typography.Title>{c.headline}</A.Typography.Title>
  {c.paragraphs.map((text) => <A.Typography.Paragraph key={text}>{text}</A.Typography.Paragraph>)}
  <A.Alert type="success" showIcon message={c.quote} />
  <A.Tabs items={c.nav.map((label) => ({ key: label, label }))} />
  <A.Timeline items={c.features.map((f) => ({ children: f.text }))} />
  <A.Collapse defaultActiveKey={0} items={c.faq.map((f, key) => ({ key, label: f.q, children: f.a }))} />
  <A.Divider><A.Rate allowHalf defaultValue={3.5} /></A.Divider>
</A.Card></A.Badge.Ribbon>;

createRoot(document.getElementById("app")).render(
  <A.ConfigProvider direction="rtl" locale={hebrew} theme={{ token: { fontFamily: "Heebo, sans-serif" } }}>
    <A.Layout style={{ minHeight: "100vh" }}>
      <A.Layout.Sider breakpoint="md" collapsedWidth={0}>
        <A.Menu theme="dark" selectedKeys={[c.nav[0]]} items={c.nav.map((key) => ({ key, label: key }))} />
      </A.Layout.Sider>
      <A.Layout.Content><A.Flex vertical gap={16} style={{ padding: 20 }}>
        <A.Breadcrumb items={[{ title: c.brand }, { title: c.nav[0] }]} />
        {{ index, order, article }[document.body.dataset.page]}
      </A.Flex></A.Layout.Content>
    </A.Layout>
  </A.ConfigProvider>,
);
