"""The phonetic names that the Manuel de Codage gives to common signs. Case matters."""

_TABLE = """
A12 mSa; A15 xr; A17 Xrd; A21 sr; A33 mniw; A38 qiz; A47 iry; A50 Sps; A51 Spsi; B3 msi;
C3 DHwty; C4 Xnmw; C6 inpw; C7 stX; C8 mnw; C10 mAat; C11 HH;
D1 tp; D2 Hr; D3 Sny; D4 ir; D9 rmi; D10 wDAt; D19 fnD; D21 r rA; D24 spt; D25 spty; D27 mnD; D28 kA;
D34 aHA; D36 a; D45 Dsr; D46 d; D50 Dba; D52 mt; D56 rd sbq gH gHs; D58 b; D59 ab; D60 wab; D61 sAH; D153 R;
E6 zzmt; E17 zAb; E22 mAi; E23 l rw; E24 Aby; E34 wn;
F4 HAt; F5 SsA; F12 wsr; F13 wp; F16 db; F18 Hw bH; F20 ns; F21 idn msDr sDm DrD; F22 pH kfA; F23 xpS;
F25 wHm; F26 Xn; F29 sti; F30 Sd; F31 ms; F32 X; F33 sd; F34 ib; F35 nfr; F36 zmA; F37B mHy; F39 imAx;
F40 Aw; F42 spr; F44 iwa isw; F46 pXr qAb;
G1 A; G2 AA; G4 tyw; G14 mwt; G16 nbty; G17 m; G18 mm; G21 nH; G22 Db; G23 rxyt; G25 Ax; G27 dSr; G28 gm;
G29 bA; G32 baHi; G35 aq; G36 wr; G38 gb; G39 zA; G40 pA; G41 xn; G42 wSA; G43 w; G44 ww; G46 mAw; G47 TA;
G54 snD; H2 wSm pq; H3 pAq; H4 nr; H6 Sw;
I1 aSA; I2 Styw; I3 mzH; I4 sbk; I5 sAq; I6 km; I8 Hfn; I9 f; I10 D; I11 DD;
K1 in; K3 ad; K4 XA; K5 bz; K6 nSmt; L1 xpr; L2 bit; L7 srqt;
M1 iAm; M2 Hn; M3 xt; M4 rnp; M6 tr; M8 SA; M9 zSn; M11 wdn; M12 xA 1000; M13 wAD; M16 HA; M17 i; M18 ii;
M20 sxt; M21 sm; M22B nn; M23 sw; M24 rsw; M26 Sma; M29 nDm; M30 bnr; M34 bdt; M36 Dr; M40 iz;
N1 pt; N4 iAdt idt; N5 ra zw hrw; N8 Hnmmt; N9 pzD; N11 Abd iaH; N14 dwA sbA; N15 dwAt; N16 tA; N18 iw;
N20 wDb; N24 spAt; N25 xAst; N26 Dw; N27 Axt; N28 xa; N29 q; N30 iAt; N35 n; N35A mw; N37 S; N40 Sm;
N42 id;
O1 pr; O4 h; O6 Hwt; O11 aH; O15 wsxt; O18 kAr; O22 zH; O25 txn; O28 iwn; O29 aA; O29A aAv; O30 zxnt; O34 z;
O35 zb; O36 inb; O42 Szp; O45 ipt; O47 nxn; O49 niwt; O50 zp; O51 Snwt;
P4 wHa; P5 TAw nfw; P6 aHa; P8 xrw; Q1 st; Q2 wz; Q3 p; Q6 qrsw qrs;
R1 xAwt xAt; R4 Htp; R5 kAp kp; R7 snTr; R8 nTr; R8A nTrw; R9 bd; R11 dd Dd; R14 imnt; R15 iAb; R16 wx; R22 xm;
S1 HDt; S3 N dSrt; S6 sxmty; S7 xprS; S8 Atf; S9 Swty; S10 mDH; S11 wsx; S12 nbw; S15 tHn THn; S18 mnit;
S19 sDAw; S20 xtm; S22 sT; S23 dmD; S24 Tz; S26 Sndyt; S27 mnxt; S29 s; S30 sf; S32 siA; S33 Tb; S34 anx;
S35 Swt; S37 xw; S38 HqA; S39 awt; S40 wAs; S41 Dam; S42 abA sxm xrp; S43 md; S44 Ams; S45 nxxw; S56 K;
T3 HD; T6 HDD; T9 pd; T10 pD; T11 zin zwn sXr; T12 Ai Ar rwd rwD; T13 rs; T14 qmA; T17 wrrt; T18 Sms; T19 qs; T21 wa;
T22 sn; T24 iH; T25 DbA; T28 Xr; T29 nmt; T31 sSm; T34 nm;
U1 mA; U6 mr; U10 it; U11 HqAt; U13 hb Sna; U15 tm; U16 biA; U17 grg; U21 stp; U22 mnx; U23 Ab; U24 Hmt; U26 wbA;
U28 DA; U31 rtH; U32 zmn; U33 ti; U34 xsf; U36 Hm; U38 mxAt;
V1 St Snt 100; V1A 200; V1B 300; V1C 400; V1D 500; V2 sTA; V3 sTAw; V4 wA; V5 snT; V6 Ss; V7 Sn; V12 arq;
V13 T; V15 iTi; V19 mDt XAr TmA; V20 10 mD; V20I 20; V20J 30; V20K 40; V20L 50; V22 mH; V24 wD; V26 aD;
V28 H; V29 wAH sk; V30 nb; V31 k; V32 msn; V33 sSr; V37 idr;
W2 bAs; W3 Hb; W9 Xnm; W10 iab; W11 g nzt nst; W14 Hz; W17 xnt; W19 mi; W22 Hnqt; W24 nw; W25 ini;
X1 t; X8 rdi di; Y1 mDAt; Y3 zS mnhd; Y5 mn; Y6 ibA; Y8 zSSt;
Z1 1; Z2 3; Z4 y; Z4A 2; Z7 W; Z11 imi wnm; Z12 Hwi; Z15C 4; Z15D 5;
Aa1 x; Aa5 Hp; Aa8 qn; Aa11 mAa; Aa13 im gs; Aa15 M; Aa17 sA; Aa20 apr; Aa21 wDa; Aa27 nD; Aa28 qd; Aa30 Xkr;
Ff1 `
"""

MNEMONICS: dict[str, str] = {name: code for code, *names in map(str.split, _TABLE.split(";")) for name in names}
