/**
 * Common English words, which mainstream tokenizers read as one token each after a space. Prompts of a
 * given length are drawn from them, and shape models have them in their vocabulary for the same reason.
 */
export const WORDS: readonly string[] = `
the of and to in is that for it as with was on be by at this have from or one had not but what all were when we
there can an your which their said if do will each about how up out them then she many some so these would other
into has more her two like him see time could no make than first been its who now people my made over did down
only way find use may water long little very after words called just where most know get through back much before
go good new write our used me man too any day same right look think also around another came come work three word
must because does part even place well such here take why things help put years different away again off went old
number great tell men say small every found still between name should home big give air line set own under read
last never us left end along while might next sound below saw something thought both few those always show large
often together asked house world going want school important until form food keep children feet land side without
boy once animal life enough took four head above kind began almost live page got earth need far hand high year
mother light country father let night picture being study second soon story since white ever paper hard near
sentence better best across during today however sure knew try told young sun thing whole hear example heard
several change answer room sea against top turned learn point city play toward five himself usually money seen car
morning body upon family later turn move face door cut done group true half red fish plants living black eat short
run book gave order open ground cold really table remember tree course front space inside ago sad early learned
brought close nothing though idea lived became add become grow draw yet less wind behind cannot letter among able
dog shown mean rest perhaps certain six feel fire ready green yes built special ran full town complete oh person
hot anything hold state list stood hundred ten fast felt kept notice strong voice probably area horse matter stand
box start class piece surface river common stop am talk whether fine round dark past ball girl road blue instead
either held already warm gone finally summer understand moon animals mind outside power problem longer winter deep
heavy carefully follow beautiful everyone leave everything game system bring watch shall dry within floor ice ship
themselves begin fact third quite carry distance although sat possible heart real simple snow rain suddenly leaves
easy lay size wild weather pattern sky walked main someone center field stay itself boat question wide least tiny
hour happened foot care low else gold build glass rock tall alone bottom check reading fall poor map friend
language job
`
  .trim()
  .split(/\s+/);
