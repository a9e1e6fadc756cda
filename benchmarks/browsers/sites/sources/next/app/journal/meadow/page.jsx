import Image from "next/image";
import c from "../../../content/en.json";

export default function Post() {
  return <article>
    <h1>{c.posts[0].title}</h1><time>{c.posts[0].date}</time>
    <figure><Image src={c.posts[0].photo} alt="" fill priority /></figure>
    {c.paragraphs.map((text, i) => <section key={i}><h2>{c.features[i].title}</h2><p>{text}</p></section>)}
    <pre>{c.months.map((month, i) => `${month}  ${c.sales[i]} mm\n`)}</pre>
    <ul>{c.faq.map((f) => <li key={f.q}><strong>{f.q}</strong> {f.a}</li>)}</ul>
  </article>;
}
