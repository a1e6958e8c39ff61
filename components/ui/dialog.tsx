"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useRef, type ReactNode } from "react";
import { Button } from "./button";

const WIDTHS = { md: "max-w-md", lg: "max-w-2xl", xl: "max-w-4xl", full: "top-4! max-h-[calc(100dvh-2rem)]!" };

const DOUBLE_CLICK_MS = 500;

export const SCRIM_CLASS = "fixed inset-0 z-40 bg-scrim";
export const DIALOG_CLASS =
  "fixed inset-x-4 top-[12vh] z-50 mx-auto flex max-h-[78vh] animate-appear flex-col rounded-xl border bg-surface shadow-pop outline-none";

type DialogProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: string;
  description?: ReactNode;
  /** Buttons, set to the right. */
  footer?: ReactNode;
  size?: keyof typeof WIDTHS;
  children?: ReactNode;
};

export function Dialog({ open, onOpenChange, title, description, footer, size = "md", children }: DialogProps) {
  // Radix gives focus back only to its own trigger, and these dialogs are also opened by keys and commands.
  const opener = useRef<Element | null>(null);
  const openedAt = useRef(0);
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Portal>
        <Radix.Overlay className={SCRIM_CLASS} />
        <Radix.Content
          className={clsx(DIALOG_CLASS, WIDTHS[size])}
          {...(description ? {} : { "aria-describedby": undefined })}
          onOpenAutoFocus={({ timeStamp }) => {
            opener.current = document.activeElement;
            openedAt.current = timeStamp;
          }}
          // The second half of the double click that opened it must not close it, least of all on a secret shown once.
          onPointerDownOutside={(event) =>
            event.timeStamp - openedAt.current < DOUBLE_CLICK_MS && event.preventDefault()
          }
          onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
        >
          <div className={clsx("px-5 pt-4 pr-12", children ? "pb-2" : "pb-4")}>
            <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
            {description && <Radix.Description className="mt-0.5 text-muted">{description}</Radix.Description>}
          </div>
          {children && <div className="min-h-0 overflow-y-auto px-5 pt-1 pb-5">{children}</div>}
          {footer && <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3">{footer}</div>}
          <Radix.Close asChild>
            <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-3 right-3">
              <X aria-hidden />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
