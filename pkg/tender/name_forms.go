package tender

// In these tables a line gives a legal form by its usual abbreviation, and then other spellings. Case, accents,
// spaces and punctuation do not matter. Countries that share an abbreviation share a line. Having a single owner, as a
// Spanish SLU has, or being listed, is a state of a company and no other form.

// companyForm is "& Co", which stands alone or before another form.
const companyForm = "co"

// enclosingForms are the pairs that are written before and after one name.
var enclosingForms = [][2]string{{"sc", "srl"}, {"sc", "sa"}, {"pt", "tbk"}, {"ltd", "plc"}}

const formsAfter = `
co, company, and co, and company, cia, y cia, e cia, compañía, y compañía, companhia, cie, et cie, und co
inc, incorporated, incorporée
corp, corporation
ltd, limited, ltée, limitée, จำกัด, בע"מ
plc, public limited company, public company limited, จำกัด มหาชน
llc, limited liability company, limited liability co
llp, limited liability partnership
lp, limited partnership
pllc
pc, professional corporation
cic, community interest company
dac, designated activity company
ulc
pty ltd, pty limited, proprietary limited, pty
pvt ltd, pvt limited, private limited, private ltd
pte ltd, pte limited
sdn bhd, sendirian berhad
bhd, berhad
tbk
jsc, joint stock company
sl, sociedad limitada, sociedad de responsabilidad limitada, societat limitada, soc limitada, sdad ltda, s limitada
sl, slu, sl unipersonal, sociedad limitada unipersonal, sl sociedad unipersonal, societat limitada unipersonal
sa, sau, sa unipersonal, sociedad anónima unipersonal, sa sociedad unipersonal
slp, sociedad limitada profesional, sl profesional
slp, slpu, slp unipersonal, slup
sll, sociedad limitada laboral, sl laboral
slne, sociedad limitada nueva empresa
sal, sociedad anónima laboral
cb, comunidad de bienes
aie, agrupación de interés económico
ltda, limitada, lda
ltda, unipessoal lda, unipessoal limitada, unip lda, sociedade unipessoal lda, soc unipessoal lda, soc unip lda, unipessoal
eireli
eirl, empresa individual de responsabilidad limitada
sac, sociedad anónima cerrada
saa, sociedad anónima abierta
sa de cv, sociedad anónima de capital variable
sab de cv
sapi de cv
s de rl
s de rl de cv
s en c, sociedad en comandita
sa esp
sas esp
sas bic
spa, società per azioni, sociedad por acciones
srl, srl unipersonale, srl a socio unico, srl con socio unico, srl socio unico, srlu
spa, spa unipersonale, spa a socio unico, spa con socio unico
srls, società a responsabilità limitata semplificata
scarl, scrl, società consortile a responsabilità limitata, soc cons a rl, società consortile a rl
scpa
coop sociale, società cooperativa sociale, soc coop sociale, soc coop soc, cooperativa sociale
gmbh, gesellschaft mit beschränkter haftung, ges mbh, gesellschaft mbh, mbh
ggmbh
gmbh & co kg, gmbh und co kg, gmbh u co kg, gesmbh & co kg, mbh & co kg
gmbh & co kgaa
gmbh & co ohg
ag & co kg
se & co kg
ag, aktiengesellschaft
kg, kommanditgesellschaft
kgaa
ohg, offene handelsgesellschaft
gbr
ug, ug haftungsbeschränkt
ev, eingetragener verein
eg, eingetragene genossenschaft
se
vof, vennootschap onder firma
ab, ab publ, aktiebolag publ
hb, handelsbolag
kb, kommanditbolag
ek för, ekonomisk förening, ek förening
asa
aps, anpartsselskab
oyj
ky, kommandiittiyhtiö
ehf
hf
sp z oo, spółka z ograniczoną odpowiedzialnością, spółka z oo
sp z oo sp k, spółka z ograniczoną odpowiedzialnością spółka komandytowa, sp z oo spółka komandytowa, spółka z oo sp k, spółka z ograniczoną odpowiedzialnością sp k
sp k, spółka komandytowa
sp j, spółka jawna
sro, spol s ro, společnost s ručením omezeným
vos
kft, korlátolt felelősségű társaság
zrt, zártkörűen működő részvénytársaság
nyrt, nyilvánosan működő részvénytársaság
bt, betéti társaság
doo, društvo s ograničenom odgovornošću, д.о.о.
dooel, дооел
jdoo
dd, dioničko društvo, delniška družba
shpk
ltd şti, limited şirketi, ltd şirketi
αε, ανώνυμη εταιρεία, ανώνυμη εταιρία
επε
ικε
οε
оод
еоод
ад
еад
ذ.م.م
有限公司, 有限责任公司, 有限責任公司
股份有限公司, 股份公司
`

const formsEitherSide = `
sa, sociedad anónima, sociedade anónima, société anonyme, societat anònima, spółka akcyjna, soc anónima
sas, société par actions simplifiée, sociedad por acciones simplificada, società in accomandita semplice
sas, sasu
sarl, société à responsabilité limitée
eurl
selarl
snc, società in nome collettivo, société en nom collectif
srl, società a responsabilità limitata
sc, sociedad civil, spółka cywilna
scp, sociedad civil profesional
sca, sociedad cooperativa andaluza, s coop and, s coop andaluza, soc coop and, soc coop andaluza
coop, s coop, soc coop, sdad coop, sociedad cooperativa, società cooperativa, scop, sccl
coop v, s coop v, sociedad cooperativa valenciana, cooperativa valenciana, coop valenciana
bv, besloten vennootschap
nv, naamloze vennootschap
bvba
sprl
asbl
vzw
ab, aktiebolag, aktiebolaget, akcinė bendrovė
as, aksjeselskap, aktieselskab, aktsiaselts, akciová společnost, akciju sabiedrība, anonim şirketi
oy, osakeyhtiö
oü, osaühing
uab, uždaroji akcinė bendrovė
sia, sabiedrība ar ierobežotu atbildību
ооо, ooo, общество с ограниченной ответственностью
ао, акционерное общество
зао, закрытое акционерное общество
оао, открытое акционерное общество
пао, публичное акционерное общество
ип, индивидуальный предприниматель
тоо, товарищество с ограниченной ответственностью
тов, тзов, товариство з обмеженою відповідальністю
пп, приватне підприємство
прат, приватне акціонерне товариство
пат, публічне акціонерне товариство
фоп, фізична особа підприємець
ՍՊԸ
ՓԲԸ
ԲԲԸ
შპს
pt, perseroan terbatas
cv
株式会社, 株式會社
有限会社, 有限會社
合同会社
合資会社
合名会社
一般社団法人
一般財団法人
公益社団法人
公益財団法人
社会福祉法人
医療法人
주식회사
유한회사
유한책임회사
합자회사
합명회사
사단법인
재단법인
`

const formsBefore = `
ltd, บริษัท, บจก
plc, บมจ
หจก, ห้างหุ้นส่วนจำกัด
tnhh, công ty tnhh, cty tnhh, công ty trách nhiệm hữu hạn
jsc, công ty cổ phần, công ty cp, cty cp, ctcp
hb, handelsbolaget
kb, kommanditbolaget
`
