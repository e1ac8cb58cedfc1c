package tender

// AuctionFault is the Fault of a bid that was made in a live auction. Bidders there see the price to beat, so close bids
// are what competition looks like.
const AuctionFault = "the bids are an auction's, and are not screened"
