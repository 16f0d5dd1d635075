import { describePrices } from "@/lib/core/connection/prices";
import { Button } from "../ui/button";
import { TextField } from "../ui/form-fields";
import { RemoveButton } from "../ui/form-rows";
import { listingOf, type ModelValues } from "./connection-values";
import { MoreFields } from "./more-fields";
import type { Offer } from "./use-offered-prices";

const CACHE_FIELDS = {
  cachedPrice: { label: "Cached price", placeholder: "As input" },
  cacheWritePrice: { label: "Cache write price", placeholder: "Unknown" },
  extendedCacheWritePrice: { label: "Extended write price", placeholder: "Unknown" },
};

const LONG_PROMPT_FIELDS = {
  inputPrice: { label: "Long: input" },
  outputPrice: { label: "Long: output" },
  cachedPrice: { label: "Long: cached", placeholder: "As input" },
  cacheWritePrice: { label: "Long: cache write", placeholder: "Unknown" },
  extendedCacheWritePrice: { label: "Long: extended write", placeholder: "Unknown" },
};

const PRICE_GRID = "grid grid-cols-2 items-start gap-3 sm:grid-cols-3";

function PriceFields({ at, fields }: { at: string; fields: Record<string, { label: string }> }) {
  return Object.entries(fields).map(([key, look]) => (
    <TextField key={key} name={`${at}.${key}`} numeric unit="$" {...look} />
  ));
}

function OtherPrices({ at, values }: { at: string; values: ModelValues }) {
  const { cachedPrice, cacheWritePrice, extendedCacheWritePrice, longPrompt } = listingOf(values);
  const set = [
    describePrices({ cachedPrice, cacheWritePrice, extendedCacheWritePrice }),
    longPrompt && "other prices for long prompts",
  ].filter(Boolean);

  return (
    <MoreFields
      title={<span className="text-xs">{set.join("; ") || "Prices for the cache and for long prompts"}</span>}
      names={[...Object.keys(CACHE_FIELDS), "longPrompt"].map((key) => `${at}.${key}`)}
    >
      <p className="text-xs text-muted">
        A call that writes to the cache has an unknown cost unless that has a price. An extended write is kept
        for longer, such as an hour at Anthropic.
      </p>
      <div className={PRICE_GRID}>
        <PriceFields at={at} fields={CACHE_FIELDS} />
      </div>
      <p className="text-xs text-muted">
        For a model whose whole call costs more above some number of input tokens:
      </p>
      <div className={PRICE_GRID}>
        <TextField name={`${at}.longPrompt.aboveTokens`} label="Long: tokens above" numeric />
        <PriceFields at={`${at}.longPrompt`} fields={LONG_PROMPT_FIELDS} />
      </div>
    </MoreFields>
  );
}

const formatDay = (day: string) =>
  new Date(day).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" });

interface Props {
  index: number;
  label: string;
  values: ModelValues;
  /** Set if its known prices are not those in the row. */
  offer: Offer | undefined;
  onAccept(offer: Offer): void;
  onRemove(): void;
}

export function ModelRow({ index, label, values, offer, onAccept, onRemove }: Props) {
  const at = `models.${index}`;

  return (
    <div className="grid grid-cols-1 gap-2 border-t pt-4">
      <div className="grid grid-cols-[1fr_1fr_auto] gap-3 sm:grid-cols-[3fr_1fr_1fr_auto]">
        <TextField name={`${at}.name`} label={label} mono className="max-sm:col-span-full" />
        <TextField name={`${at}.inputPrice`} label="Input price" numeric unit="$" />
        <TextField name={`${at}.outputPrice`} label="Output price" numeric unit="$" />
        <RemoveButton label={`model ${index + 1}`} onClick={onRemove} />
      </div>
      {offer && (
        <div className="flex items-center justify-between gap-3 rounded-md bg-raised px-3 py-2 text-xs">
          <p>
            <span className="font-medium">
              {offer.host}&apos;s list price, as of {formatDay(offer.date)}:
            </span>{" "}
            {describePrices(offer.prices)}.
          </p>
          <Button aria-label={`Accept the prices of ${offer.model}`} onClick={() => onAccept(offer)}>
            Accept
          </Button>
        </div>
      )}
      <OtherPrices at={at} values={values} />
    </div>
  );
}
