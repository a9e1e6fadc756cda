import Link from "next/link";
import styles from "./journal.module.css";

export default function Layout({ children }) {
  return <div className={styles.journal}>
    <nav><Link href="/journal">Journal.</Link><Link href="/">About</Link></nav>
    {children}
    <footer>Statically generated.</footer>
  </div>;
}
