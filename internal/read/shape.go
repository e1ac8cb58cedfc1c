package read

// Shape says what the rows of a bids table are. It is empty where the table is to show that itself.
type Shape string

// The shapes that can be asked for.
const (
	ShapeBids     Shape = "bids"     // each row is a whole bid
	ShapeItems    Shape = "items"    // a bidder's rows are the items of one bid
	ShapeVariants Shape = "variants" // a bidder's rows are alternative offers
	ShapeWide     Shape = "wide"     // each bidder has a column
)
