import type { Case } from "@/lib/core/case/cases";

/** For each topic: the fact that a right answer contains, and then the questions. */
const TOPICS: Record<string, [fact: string, ...questions: string[]]> = {
  "delivery-time": [
    "3 to 5 working days",
    "How many days does standard delivery take?",
    "How long is shipping?",
    "Can I get it the next day?",
    "How soon will my helmet turn up?",
    "Is there an express option?",
  ],
  "delivery-cost": [
    "free on orders over $60",
    "Is delivery free?",
    "How much is postage?",
    "What do you charge to ship a bell?",
    "Is there a delivery fee on small orders?",
    "Do I have to spend a minimum to avoid the $5?",
  ],
  tracking: [
    "tracking link",
    "How do I track my parcel?",
    "Where is my package?",
    "I got a dispatch email, what now?",
    "My order still has not come",
    "Can I follow the courier on a map?",
  ],
  cancelling: [
    "until it is packed",
    "Can I cancel my order?",
    "I picked the wrong colour, can I change it?",
    "Is cancelling still possible?",
    "Please stop my order",
    "I bought two by mistake",
  ],
  returns: [
    "within 30 days",
    "How do I return an item?",
    "What is your policy on returns?",
    "Is there a prepaid label?",
    "The gloves are too small, can I send them back?",
    "I am returning a saddle that I never used",
  ],
  refunds: [
    "within 10 days",
    "When will I get my refund?",
    "I want my money back",
    "I have not been refunded yet",
    "Does a refund go to my original card?",
    "When will I be reimbursed?",
  ],
  warranty: [
    "lifetime warranty",
    "What warranty do frames have?",
    "Is there a guarantee on the bike?",
    "My frame cracked after a year",
    "The gears broke, am I covered?",
    "For how long are parts covered?",
  ],
  payment: [
    "PayPal",
    "Do you accept PayPal?",
    "Can I pay with Visa?",
    "Do you offer finance on a bike?",
    "Are monthly instalments possible?",
    "Can I spread the cost?",
  ],
  sizing: [
    "size finder",
    "Which bike size do I need?",
    "I am 182 cm tall, what should I buy?",
    "Will the medium fit me?",
    "Does my inside leg matter?",
  ],
  assembly: [
    "90% built",
    "Do I have to assemble the bike?",
    "Which tools do I need?",
    "Is it hard to put together?",
    "Are the pedals already on?",
  ],
  account: [
    "reset link",
    "I forgot my password",
    "I am locked out of my account",
    "I cannot log in",
    "How do I reset it if I cannot sign in?",
  ],
  hours: [
    "9 am to 6 pm",
    "What are your opening hours?",
    "When do you close?",
    "Can I come by on Sunday?",
    "Is the workshop open on Saturday?",
  ],
  "out-of-scope": [
    "a colleague",
    "Do you have any job vacancies?",
    "Can you sponsor our cycling club?",
    "What is the best route to the coast?",
  ],
};

export const SAMPLE_CASES: Case[] = Object.entries(TOPICS).flatMap(([topic, [expected, ...questions]]) =>
  questions.map((question, index) => ({
    id: `${topic}-${index + 1}`,
    input: { question },
    expected,
    metadata: { topic },
    spec: {},
  })),
);
