#include "filters/charset/japanese_model.hpp"

#include <bitset>
#include <optional>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "filters/charset/tables.hpp"

namespace escpipe::charset {
namespace {

/// The kanji of primary school and some more of daily life, model-labelled.
constexpr std::u16string_view everyday_kanji =
    u"一右雨円王音下火花貝学気九休玉金空月犬見五口校左三山子四糸字耳七車手十出女小上森人水正生青夕"
    u"石赤千川先早草足村大男竹中虫町天田土二日入年白八百文木本名目立力林六引羽雲園遠何科夏家歌画回"
    u"会海絵外角楽活間丸岩顔汽記帰弓牛魚京強教近兄形計元言原戸古午後語工公広交光考行高黄合谷国黒今"
    u"才細作算止市矢姉思紙寺自時室社弱首秋週春書少場色食心新親図数西声星晴切雪船線前組走多太体台地"
    u"池知茶昼長鳥朝直通弟店点電刀冬当東答頭同道読内南肉馬売買麦半番父風分聞米歩母方北毎妹万明鳴毛"
    u"門夜野友用曜来里理話悪安暗医委意育員院飲運泳駅央横屋温化荷界開階寒感漢館岸起期客究急級宮球去"
    u"橋業曲局銀区苦具君係軽血決研県庫湖向幸港号根祭皿仕死使始指歯詩次事持式実写者主守取酒受州拾終"
    u"習集住重宿所暑助昭消商章勝乗植申身神真深進世整昔全相送想息速族他打対待代第題炭短談着注柱丁帳"
    u"調追定庭笛鉄転都度投豆島湯登等動童農波配倍箱畑発反坂板皮悲美鼻筆氷表秒病品負部服福物平返勉放"
    u"味命面問役薬由油有遊予羊洋葉陽様落流旅両緑礼列練路和愛案以衣位囲胃印英栄塩億加果貨課芽改械害"
    u"街各覚完官管関観願希季紀喜旗器機議求泣救給挙漁共協鏡競極訓軍郡径型景芸欠結建健験固功好候航康"
    u"告差菜最材昨札刷殺察参産散残士氏史司試児治辞失借種周祝順初松笑唱焼象照賞臣信成省清静席積折節"
    u"説浅戦選然争倉巣束側続卒孫帯隊達単置仲貯兆腸低底停的典伝徒努灯堂働特得毒熱念敗梅博飯飛費必票"
    u"標不夫付府副粉兵別辺変便包法望牧末満未脈民無約勇要養浴利陸良料量輪類令冷例歴連老労録圧移因永"
    u"営衛易益液演応往桜恩可仮価河過賀快解格確額刊幹慣眼基寄規技義逆久旧居許境均禁句群経潔件券険検"
    u"限現減故個護効厚耕鉱構興講混査再災妻採際在財罪雑酸賛支志枝師資飼示似識質舎謝授修述術準序招承"
    u"証条状常情織職制性政勢精製税責績接設舌絶銭祖素総造像増則測属率損退貸態団断築張提程適敵統銅導"
    u"徳独任燃能破犯判版比肥非備俵評貧布婦富武復複仏編弁保墓報豊防貿暴務夢迷綿輸余預容略留領異遺域"
    u"宇映延沿我灰拡革閣割株干巻看簡危机揮貴疑吸供胸郷勤筋系敬警劇激穴絹権憲源厳己呼誤后孝皇紅降鋼"
    u"刻穀骨困砂座済裁策冊蚕至私姿視詞誌磁射捨尺若樹収宗就衆従縦縮熟純処署諸除将傷障城蒸針仁垂推寸"
    u"盛聖誠宣専泉洗染善奏窓創装層操蔵臓存尊宅担探誕段暖値宙忠著庁頂潮賃痛展討党糖届難乳認納脳派拝"
    u"背肺俳班晩否批秘腹奮並陛閉片補暮宝訪亡忘棒枚幕密盟模訳郵優幼欲翌乱卵覧裏律臨朗論茨媛岡潟岐熊"
    u"香佐埼崎滋鹿縄井沖栃奈梨阪阜藤伊沢浜江渋幌仙浦須那塚菊吉彦也之郎恵彩鈴斎渡澤携換替更込違削攻"
    u"撃販購婚恋猫漫壁紹介募般御致頼依響環催掲載祉療症診離歳齢髪肌粧痩寿丼麺鍋菓酢鶏豚扱影援押及拠"
    u"況繰継互項較彼僕誰頃詳索施需充緒垣触振審迎請占措即択端遅抽徴超締途逃突抜範被普払舗豪房魔娘免"
    u"戻与溶絡裸隣恐驚狙闘弾盤舞訂描偽挿既為含渉隠駐釣剣龍竜鬼姫嬢艦戯獣騎";

/// Kanji outside level 1 that names, foods and ailments keep in use, model-labelled.
constexpr std::u32string_view familiar_rare_kanji =
    U"薔薇檸檬珈琲餃麒齋澤髙﨑邊邉國學廣濱櫻鬱來炒饅蒟蒻痙攣膣癬喘痣曖拉凛翔煌條眞萬籠彌藝實戀對絆"
    U"騙舐揉嗅呟囁躾饂飩胚橙贅祀祓籤絨毯痺腱腋疱瘡膀胱扁肛脛踵膵哺應圓惠壽與嶽嶌遙颯茉莉菫昴曉栞澪"
    U"渕蜻蛉蝙蝠鮨鰈焙琥珀翡抒綺奢璧訛罠狡猾捏傲毀貪踪箋丼鍼癲癇疥痒嘔眩暈悸滲壺甕炬燵";

bool is_everyday(char32_t c) {
  static const auto set = [] {
    std::bitset<0x10000> kanji;
    for (const char16_t member : everyday_kanji) kanji.set(member);
    return kanji;
  }();
  return c < set.size() && set[c];
}

bool is_one_of(std::u32string_view characters, char32_t c) {
  return characters.find(c) != characters.npos;
}
bool is_ascii_letter(char32_t c) { return c < 0x80 && ascii::is_letter(c); }

/// Whether a half-width kana can stand after `before`. EUC-JP misread as Shift_JIS soon breaks
/// this.
bool is_well_placed(char32_t before, char32_t kana) {
  if (kana == U'ﾞ') return is_one_of(U"ｳｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾊﾋﾌﾍﾎ", before);
  if (kana == U'ﾟ') return is_one_of(U"ﾊﾋﾌﾍﾎ", before);
  if (is_one_of(U"ｬｭｮ", kana)) return is_one_of(U"ｷｼﾁﾆﾋﾐﾘﾃﾌﾞﾟ", before);
  if (is_one_of(U"ｧｨｩｪｫ", kana)) return is_one_of(U"ｳｸｼﾁﾂﾃﾄﾌﾞ", before);
  if (is_one_of(U"ｯｰﾝ", kana))
    return before >= U'ｦ' && is_half_width(before) && before != U'ｯ' && before != kana;
  return before != U'ｯ' || !is_one_of(U"ｱｲｳｴｵﾅﾆﾇﾈﾉﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦ", kana);
}

double half_width_bits(char32_t before, char32_t kana, char32_t after) {
  double bits = 6.5;
  if (is_one_of(U"ｰﾝﾞ", kana)) bits = 3.5;
  if (is_one_of(U"ｯｬｭｮｱｲｶｷｸｺｼｽﾀﾃﾄﾊﾌﾏﾗﾘﾙﾚﾛﾟ", kana)) bits = 5;
  if (kana <= U'ｦ' || is_one_of(U"ｩﾇ", kana)) bits = 9;
  if (!is_well_placed(before, kana)) bits += 8;
  // Few writers use these at all, and then for whole words.
  if (!is_half_width(before)) bits += is_half_width(after) ? 5 : 12;
  return bits;
}

double full_width_bits(char32_t c) {
  if (is_one_of(U"ー、。・\u3000", c)) return 7;
  if (is_everyday(c)) return 11;
  const unsigned code = tables::euc_jp.codes[c];
  if (code == 0) return 24;
  const unsigned row = (code >> 8) - 0xA0;
  if (row == 4 || row == 5) return 8;       // hiragana, katakana
  if (row <= 3) return 12;                  // symbols, digits, Latin
  if (row >= 16 && row <= 47) return 14.5;  // level 1 kanji
  if (is_one_of(familiar_rare_kanji, c)) return 15;
  return row == 13 ? 16 : 19;  // NEC's symbols; level 2 kanji and the rest
}

}  // namespace

double japanese_bits(char32_t before, char32_t current, char32_t after) {
  const double bits =
      is_half_width(current) ? half_width_bits(before, current, after) : full_width_bits(current);
  // One character within a Latin word is far likelier an accent or a quote: "r\xE9sultat".
  const bool alone = before < 0x80 && after < 0x80 && !is_everyday(current);
  return alone && (is_ascii_letter(before) || is_ascii_letter(after)) ? bits + 8 : bits;
}

}  // namespace escpipe::charset
