package read

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type fields = []table.Field

// firmWords name a firm without saying whether by id or by name. They give the id, or the name beside an id.
const firmWords = "bidder vendor supplier tenderer contractor company firm licitador proveedor empresa bieter anbieter firma soumissionnaire"

var keyFields = fields{
	{Name: "market", Kind: table.Key},
	{Name: "tender_id", Kind: table.Key, Bounded: true,
		Aliases: "tender tenderno tendernumber tenderref tenderreference ocid procurementid auctionid solicitationid solicitationno solicitationnumber",
		Loose: "auction solicitation procurement contractid contractno contractnumber projectid projectno projectnumber noticeid " +
			"licitacion expediente ausschreibung"},
	{Name: "lot_id", Kind: table.Key, Aliases: "lot lotno lotnumber lote los lotto"},
}

var callFields = fields{
	{Name: "date", Kind: table.Day, Aliases: "openingdate bidopeningdate lettingdate tenderdate letdate projectactualletdate",
		Loose: "biddate noticedate publicationdate awarddate fecha datum"},
	{Name: "estimate", Kind: table.Number, Aliases: "estimatedvalue estimatedcost estimatedprice engineersestimate engineerestimate costestimate sealedengineersestimate",
		Loose: "budget presupuesto"},
	{Name: "buyer", Aliases: "buyername procuringentity contractingauthority", Loose: "agency authority purchaser"},
	{Name: "title", Aliases: "tendertitle tendername", Loose: "projectname description"},
	{Name: "category", Aliases: "cpv cpvcode"},
	{Name: "region", Aliases: "nuts nutscode"},
}

var placeFields = fields{
	{Name: "province"},
	{Name: "municipality", Aliases: "city town"},
	{Name: "latitude", Kind: table.Coordinate, Aliases: "lat"},
	{Name: "longitude", Kind: table.Coordinate, Aliases: "lon lng long"},
}

var bidderField = table.Field{Name: "bidder_id", Kind: table.Firm, Inner: true,
	Aliases: "vendorid supplierid tendererid contractorid companyid firmid bidderno vendorno vendornumber", Loose: firmWords}

const extendedWords = "extamount extendedamount extendedprice extendedcost extensionamount bidextension itemtotal itemamount linetotal lineamount"

const offersWords = "numberofbids numberofoffers numberoftenderers"

// rowFields say what a row is, where it is not simply a bid.
var rowFields = fields{
	{Name: "item", Inner: true,
		Aliases: "itemno itemnumber itemcode itemid payitem payitemno payitemnumber payitemid payitemcode biditem biditemno biditemnumber bidcode lineitem",
		Loose:   "itemname product article partida artikel"},
	{Name: "line", Inner: true, Aliases: "lnnum lineno linenumber linenum linenbr propline proposalline biditemsequencenumber", Loose: "refno ref seq seqno"},
	{Name: "item_description", Inner: true,
		Aliases: "itemdesc biditemdescription payitemdescription itemdescriptionsupplementaldescription"},
	{Name: "unit", Inner: true, Aliases: "units uom unitofmeasure measurementunit"},
	{Name: "quantity", Kind: table.Extra, Inner: true,
		Aliases: "qty quantities itemquantity biditemquantity bidquantity planquantity estquantity estimatedquantity estqty approxquantity cantidad menge"},
	{Name: "unit_price", Kind: table.Extra, Inner: true,
		Aliases: "unitcost unitbid unitbidprice bidunitprice priceperunit biditemunitpriceamount preciounitario einheitspreis", Loose: "bidprice price"},
	{Name: "round", Inner: true, Aliases: "roundno roundnumber biddinground bidround ronda runde 回数 入札回数"},
	{Name: "variant", Inner: true, Aliases: "variante alternate alternative nebenangebot"},
	{Name: "basis", Inner: true, Aliases: "vatincluded includesvat valueaddedtaxincluded"},
	{Name: "bid_id", Inner: true, Aliases: "bidrownr bidno bidnumber offerid"},
}

var bidsSchema = table.Schema{
	Fields: slices.Concat(keyFields, callFields, fields{
		{Name: "amount", Kind: table.Amount, Inner: true,
			Aliases:  "bidamount bidvalue bidprice bidtotal totalbid totalbidamount bidtotalamount offeramount offerprice valueamount " + extendedWords,
			Loose:    "bid price value offer",
			Itemized: extendedWords + " extension extended extprice extamt bidamount totalprice totalcost totalamount total bidtotal totalbid bidtotalamount",
			MadeOf:   []string{"quantity", "unit_price"}},
		bidderField,
		{Name: "bidder_name", Kind: table.Firm, Inner: true,
			Aliases: "vendorname suppliername tenderername contractorname companyname firmname", Loose: firmWords},
		{Name: "currency", Aliases: "currencycode ccy valuecurrency moneda wahrung"},
		{Name: "winner", Aliases: "iswinner won", Inner: true},
		{Name: "bid_status", Loose: "status", Inner: true},
		{Name: "tender_status"},
		{Name: "award_rule", Aliases: "awardcriteria"},
		{Name: "revision", Kind: table.Number},
		{Name: "members", Inner: true},
		{Name: "fault", Inner: true},
		// "Min bid" and "max bid" are left out, since they are as often the lowest and the highest bid that came in.
		{Name: "floor", Kind: table.Extra, Aliases: "floorprice pricefloor lowerlimit lowerlimitprice minimumprice minprice"},
		// A buyer's reserve price is the most that it will pay.
		{Name: "ceiling", Kind: table.Extra, Aliases: "ceilingprice priceceiling pricecap upperlimit upperlimitprice reserveprice maximumprice maxprice"},
		{Name: "offers", Kind: table.Extra,
			Aliases: offersWords + " noofbids numbids nbids bidcount bidsreceived offersreceived numberofbidders noofbidders"},
	}, rowFields),
	Required: [][]string{{"tender_id"}, {"amount"}},
	Nested:   "bids",
	Shared:   "currency",
	Closes:   cancels,
}

func cancels(key, value string) bool {
	if key != "tender_status" {
		return false
	}
	standing, _ := tender.ParseStanding(value)
	return standing == tender.Cancelled
}

var labelledBidsSchema = table.Schema{
	Fields:   slices.Concat(bidsSchema.Fields, fields{{Name: "label"}, {Name: "cartel_member", Inner: true}}),
	Required: bidsSchema.Required, Nested: bidsSchema.Nested, Shared: bidsSchema.Shared, Closes: cancels,
}

var verdictsSchema = table.Schema{
	Fields: slices.Concat(keyFields, fields{
		bidderField,
		{Name: "label", Aliases: "verdict finding"},
		{Name: "from", Kind: table.Moment}, // a period left open may run to the year 9999
		{Name: "to", Kind: table.Moment},
		{Name: "selection"},
		{Name: "decided_at", Kind: table.Moment},
		{Name: "decided_by"},
		{Name: "note", Aliases: "notes comment"},
	}),
	Required: [][]string{{"tender_id", "bidder_id"}, {"label"}},
}

var noticesSchema = table.Schema{
	Fields: slices.Concat(keyFields, callFields, placeFields, fields{
		{Name: "procedure", Aliases: "procurementmethod"},
		{Name: "type", Aliases: "contracttype"},
		{Name: "subtype"},
		{Name: "duration_days", Kind: table.Number},
	}),
	Required: [][]string{{"tender_id"}},
}

var awardsSchema = table.Schema{
	Fields: slices.Concat(noticesSchema.Fields, fields{
		{Name: "winner_id", Kind: table.Firm, Aliases: "supplierid vendorid contractorid companyid", Loose: "winner awardee " + firmWords},
		{Name: "winner_name", Kind: table.Firm, Aliases: "suppliername vendorname contractorname companyname", Loose: "winner awardee " + firmWords},
		{Name: "award_amount", Kind: table.Number, Aliases: "awardvalue awardedamount contractvalue", Loose: "amount value"},
		{Name: "offers", Kind: table.Number, Aliases: offersWords},
		{Name: "award_status"},
	}),
	Required: [][]string{{"tender_id"}, {"winner_id", "winner_name"}},
}

var companiesSchema = table.Schema{
	Fields: slices.Concat(keyFields[:1], placeFields, fields{
		{Name: "company_id", Kind: table.Key, Aliases: "supplierid vendorid bidderid firmid", Loose: "id " + firmWords},
		{Name: "name", Kind: table.Firm, Aliases: "companyname legalname suppliername vendorname", Loose: firmWords},
		{Name: "active"},
		{Name: "employees", Kind: table.Number, Aliases: "numberofemployees staff"},
		{Name: "size_class", Aliases: "size"},
		{Name: "activity_codes", Aliases: "activitycode"},
		{Name: "year", Kind: table.Number},
		{Name: "operating_income", Kind: table.Number},
		{Name: "ebit", Kind: table.Number},
		{Name: "ebitda", Kind: table.Number},
	}),
	Required: [][]string{{"company_id", "name"}},
	Nested:   "accounts",
}

// fieldNames lists the fields of all kinds of file, since one command may read several with the same options.
func fieldNames() (names []string) {
	for _, f := range slices.Concat(labelledBidsSchema.Fields, verdictsSchema.Fields, awardsSchema.Fields, companiesSchema.Fields, linksSchema.Fields) {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
