/** The help centre of a made-up bicycle shop. */
export const ARTICLES = [
  {
    title: "Delivery time",
    text: "Standard delivery takes 3 to 5 working days. Express orders placed before noon arrive the next day.",
  },
  { title: "Delivery cost", text: "Delivery is free on orders over $60. Below that it costs $5." },
  { title: "Track an order", text: "Follow your parcel with the tracking link in your dispatch email." },
  {
    title: "Cancel an order",
    text: "You can cancel or change an order from your account page until it is packed.",
  },
  {
    title: "Return an item",
    text: "Return any unused item within 30 days, with the prepaid label in the box.",
  },
  {
    title: "Refund",
    text: "A refund reaches your original payment method within 10 days of us getting the item.",
  },
  {
    title: "Warranty",
    text: "Frames have a lifetime warranty. Other parts are covered against faults for two years.",
  },
  {
    title: "Payment",
    text: "We accept cards, PayPal and bank transfer, and bikes can be paid in monthly instalments.",
  },
  { title: "Bike size", text: "Enter your height and inside leg in the size finder on each bike's page." },
  {
    title: "Assembly",
    text: "Bikes arrive 90% built. Fit the pedals and handlebar with the tools in the box.",
  },
  {
    title: "Password",
    text: "Choose Forgot password on the sign-in page and we will email you a reset link.",
  },
  {
    title: "Shop opening hours",
    text: "The shop and workshop are open Monday to Saturday, from 9 am to 6 pm.",
  },
];

export type Article = (typeof ARTICLES)[number];
