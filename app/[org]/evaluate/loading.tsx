import { Loading } from "@/components/ui/spinner";

export default function PageLoading() {
  return <Loading />;
}
