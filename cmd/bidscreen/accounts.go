package main

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/serve"
)

type accountsCommand struct {
	Add    addAccount    `cmd:"" help:"Make an account, and print its secret once."`
	Remove removeAccount `cmd:"" help:"Remove an account. A running server refuses it at once."`
	List   listAccounts  `cmd:"" help:"List the accounts."`
}

func (*accountsCommand) Help() string {
	return `A platform may submit and get recommendations. An investigator may also read scores and flags, and give verdicts. An administrator may also change models. A monitor may only read /metrics.

Examples:

  bidscreen accounts add portal --role platform --accounts accounts.json
  bidscreen run --accounts accounts.json
  bidscreen accounts remove portal --accounts accounts.json`
}

type accountsFile struct {
	Accounts string `required:"" placeholder:"FILE" help:"The file of accounts."`
}

type addAccount struct {
	Name     string       `arg:"" help:"Who it is for. Verdicts record this name."`
	Role     serve.Role   `required:"" enum:"platform,investigator,administrator,monitor" help:"One of ${enum}."`
	NoSecret bool         `help:"Only give a role to a user whom a trusted proxy names."`
	File     accountsFile `embed:""`
}

func (c *addAccount) Run(t *terminal) error {
	secret, err := serve.AddAccount(c.File.Accounts, c.Name, c.Role, !c.NoSecret)
	if err != nil {
		return err
	}
	t.tell("Added the %s %s to %s.", c.Role, c.Name, c.File.Accounts)
	if secret != "" {
		t.tell("Its secret is shown only this once. A program sends it as a bearer token; a browser asks for it as the password.")
		_, err = fmt.Fprintln(t.out, secret)
	}
	return err
}

type removeAccount struct {
	Name string       `arg:"" help:"The account."`
	File accountsFile `embed:""`
}

func (c *removeAccount) Run(t *terminal) error {
	if err := serve.RemoveAccount(c.File.Accounts, c.Name); err != nil {
		return err
	}
	t.tell("Removed %s from %s.", c.Name, c.File.Accounts)
	return nil
}

type listAccounts struct {
	Format tables.Format `enum:"table,csv,jsonl,parquet" default:"table" help:"One of ${enum}."`
	File   accountsFile  `embed:""`
}

func (c *listAccounts) Run(t *terminal) error {
	accounts, err := serve.ReadAccounts(c.File.Accounts)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, a := range accounts {
		by := "secret"
		if a.SHA256 == "" {
			by = "proxy"
		}
		rows = append(rows, []string{a.Name, string(a.Role), by})
	}
	return tables.WriteTexts(t.out, c.Format, []string{"name", "role", "enters_by"}, rows)
}
