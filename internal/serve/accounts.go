package serve

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

const (
	accountsVersion = 1
	maxNameBytes    = 254
	// secretPrefix lets a person or a scanner recognise a secret that has strayed.
	secretPrefix = "bidscreen_"
)

// Account is a named caller.
type Account struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// SHA256 is the secret's hash in hex, or empty for someone who comes only through a proxy. A fast hash
	// is enough because no secret is chosen by a person: each has at least 128 random bits.
	SHA256 string `json:"sha256,omitempty"`
}

type accountsFile struct {
	Version  int       `json:"version"`
	Accounts []Account `json:"accounts"`
}

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// holder finds the account that has a secret, in a time that does not depend on which one it is.
func holder(accounts []Account, secret string) (Account, bool) {
	given, found := []byte(hash(secret)), -1
	for i := range accounts {
		found = subtle.ConstantTimeSelect(subtle.ConstantTimeCompare(given, []byte(accounts[i].SHA256)), i, found)
	}
	if found < 0 {
		return Account{}, false
	}
	return accounts[found], true
}

func named(accounts []Account, name string) int {
	return slices.IndexFunc(accounts, func(a Account) bool { return a.Name == name })
}

func checkName(name string) error {
	// Basic authentication ends the name at a colon.
	odd := func(r rune) bool { return r == ':' || !unicode.IsPrint(r) }
	if name == "" || len(name) > maxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, odd) || strings.TrimSpace(name) != name {
		return fmt.Errorf("a name is 1 to %d bytes of printable text, with no colon and no space at either end", maxNameBytes)
	}
	return nil
}

func checkAccounts(accounts []Account) error {
	seen := map[string]bool{}
	for _, a := range accounts {
		err := errors.Join(checkName(a.Name), a.Role.check())
		if sum, notHex := hex.DecodeString(a.SHA256); a.SHA256 != "" && (notHex != nil || len(sum) != sha256.Size) {
			err = errors.New("sha256 is not a hash")
		} else if seen[a.Name] {
			err = errors.New("it exists already; remove it first to give it a new secret or role")
		}
		if err != nil {
			return fmt.Errorf("account %q: %w", a.Name, err)
		}
		seen[a.Name] = true
	}
	return nil
}

// ReadAccounts returns the accounts in a file.
func ReadAccounts(path string) ([]Account, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file accountsFile
	err = json.Unmarshal(text, &file)
	switch {
	case err != nil:
		err = fmt.Errorf("not an accounts file: %w", err)
	case file.Version == accountsVersion && !listsAccounts(text):
		err = errors.New("not an accounts file: it has no list of accounts")
	case file.Version != accountsVersion:
		err = fmt.Errorf("its version is %d, and this release reads accounts files of version %d", file.Version, accountsVersion)
	default:
		err = checkAccounts(file.Accounts)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file.Accounts, nil
}

// listsAccounts tells an accounts file from other JSON that has a version, which a change would overwrite.
func listsAccounts(text []byte) bool {
	var fields map[string]json.RawMessage
	return json.Unmarshal(text, &fields) == nil && (fields["accounts"] != nil || len(fields) == 1)
}

// AddAccount adds an account to a file, which it creates if need be, and returns the account's new secret.
// Without withSecret, the account only gives a role to a user whom a trusted proxy names.
func AddAccount(path, name string, role Role, withSecret bool) (secret string, err error) {
	account := Account{Name: name, Role: role}
	if withSecret {
		secret = secretPrefix + rand.Text()
		account.SHA256 = hash(secret)
	}
	err = changeAccounts(path, func(accounts []Account) ([]Account, error) {
		accounts = append(accounts, account)
		return accounts, checkAccounts(accounts)
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// RemoveAccount takes an account out of a file.
func RemoveAccount(path, name string) error {
	return changeAccounts(path, func(accounts []Account) ([]Account, error) {
		i := named(accounts, name)
		if i < 0 {
			return nil, fmt.Errorf("%s has no account named %q", path, name)
		}
		return slices.Delete(accounts, i, i+1), nil
	})
}

// changeAccounts replaces the file whole, so that a running server never reads half of it, and under a lock,
// so that of two changes at once neither is lost.
func changeAccounts(path string, change func([]Account) ([]Account, error)) error {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	defer lock.Close()
	accounts, err := ReadAccounts(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	accounts, err = change(accounts)
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(accountsFile{accountsVersion, accounts}, "", "  ")
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, append(text, '\n'), 0o600)
}
