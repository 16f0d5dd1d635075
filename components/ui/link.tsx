"use client";

import NextLink from "next/link";
import { useState, type ComponentProps } from "react";

type Props = Omit<ComponentProps<typeof NextLink>, "prefetch" | "onPointerEnter">;

/** Prefetches once it is pointed at. Doing so for every link in sight would cost a dozen requests for each page. */
export function Link(props: Props) {
  const [isWanted, setWanted] = useState(false);
  return (
    <NextLink
      {...props}
      prefetch={isWanted && !props.target ? null : false}
      onPointerEnter={() => setWanted(true)}
    />
  );
}

/** A link within a sentence. */
export function TextLink(props: Omit<Props, "className">) {
  return <Link className="link" {...props} />;
}
