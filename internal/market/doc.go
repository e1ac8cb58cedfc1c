// Package market turns tenders' scores into all that their market's history says: each tender's priority, the
// profiles of firms and groups, and when a flag is raised, replaced or withdrawn. The markets service and the commands
// that read files both call it, and so agree.
package market
