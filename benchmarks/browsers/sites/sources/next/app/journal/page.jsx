import Image from "next/image";
import Link from "next/link";
import c from "../../content/en.json";

export default function Journal() {
  return <main>{c.posts.map((post) => <Link key={post.tag} href="/journal/meadow">
    <figure><Image src={post.photo} alt="" fill /></figure>
    <h2>{post.title}</h2><time>{post.date}</time><p>{post.text}</p>
  </Link>)}</main>;
}
